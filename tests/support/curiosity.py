"""What the random player has learnt of each offer, and how much it wants to try it next.

It aims at one wanted kind of move at a time, and takes any other that turns up on the way.
"""

import re
from collections import Counter, defaultdict
from functools import cache

START = "Start"  # the log's name for a game's first move
END = "End"  # a goal: that no game is running
# A goal: that the duel has begun. Counting moves won't do, as one person may accept many times.
BEGIN = "Begin"
PATIENCE = 12  # offers taken towards one goal
NEVER, SELDOM = 0, 0.05

_NEW = {"chaser": "End /chaser_start Join Join", "skate": "End /skate_start"}
_SEATED = "QuickStart QuickStart QuickStart"
_STRONG = "AddChallenge@mind:8@body:8@spirit:8"
_WAKE = 'skate.play:#,["Draw",#,"wake~up"'
_SCRY = f"skate.pick:#,#,null,true {_WAKE},true]=1,2,2"
_ERASING = "/mydata mydata.ask mydata.delete"
_DUEL = f"{_NEW['skate']} {BEGIN}"
_UNDER_WAY = {"chaser": f"End /chaser_start {_SEATED} QuickStart", "skate": _DUEL, "deck": ""}
_GM_PLAYS = "!/chaser_gm !chaser.desk.job:#_chaser.desk.character !FillIn"
# The moves, commands and routes that lead up to a kind which seldom comes by chance. The others
# need no line. "_" is a space, "~" an underscore, "!" means by the GM, "=" gives the faces of
# loaded dice, and "@" what to type into a box.
_WAYS = {
    "deck": {
        "LayCards PassCards PutBack": "DealCards",
        "ShuffleDiscards": "DealCards deck.hand deck.lay:#,false /deck_status",
        "RemoveDeck": "AddDeck",
        "ReturnHand": f"DrawCards {_ERASING}",
    },
    "chaser": {
        "SetLength PitchDream WriteDream": _NEW["chaser"],
        "BackDream": f"{_NEW['chaser']} PitchDream PitchDream NextStage",
        "NameRole": f"{_NEW['chaser']} WriteDream",
        "DropMilestone MoveMilestone Accomplish": "WriteMilestones WriteMilestones",
        "AchieveDream": f"{_UNDER_WAY['chaser']} !/chaser_milestone",
        "FillIn": f"{_NEW['chaser']} chaser.create:",
        "PassSeat": f"{_UNDER_WAY['chaser']} {_GM_PLAYS} !/chaser_gm",
        "RaiseStat RaiseStrategy Organize GainRelationship GainStrategy": (
            "QuickStart WriteMilestones Accomplish"
        ),
        "UseTag UseBoon SwitchSoul LetStand HoldCheck Hinder AcceptCheck": (
            "AddChallenge RollCheck=1,10"
        ),
        "Narrate": f"{_SEATED} !/sheet !chaser.edit:#,#_condition@belief:10 /sheet /sheet",
        "SetCondition": "!/sheet chaser.edit:#,#_condition",
        "WriteEveryTag": "!/sheet chaser.edit:#,#_tags",
        "Vanish": _ERASING,
        "BringBack": f"QuickStart {_STRONG}" + " RollCheck=10,10 AcceptCheck LetStand" * 4,
        "ShapeChallenge": f"{_STRONG} RollCheck=1,2 LetStand AcceptCheck",
        "Complicate": f"{_STRONG} RollCheck=9,10 AcceptCheck",
        "DismissOffer": f"{_STRONG} RollCheck=9,10 AcceptCheck !chaser.complicate@tag:",
        "WritePrep": "!/chaser_gm !chaser.desk.job:#_chaser.prep",
        "UnlinkChannel": "LinkChannel",
        "EditChallenge EndChallenge": "AddChallenge",
        "RevealChallenge DiscardChallenge": "PrepareChallenge",
        "AnswerVision WriteVisionTag": "QuickStart RollVision",
        "ProposeTag": _SEATED,
        "VoteShown CastVote RetractVote Veto TimeUp": f"{_SEATED} ProposeTag",
        "RerunVote": f"{_SEATED} ProposeTag TimeUp",
        "KeepPlaying MarkDeed ConfirmBelief": "EndSession",
        "Thank CloseSession": "EndSession ConfirmBelief",
        "BeginSession": "EndSession ConfirmBelief CloseSession",
        "WriteEpilogue": "AchieveDream",
        "Resume": "Pause",
        "DescribeScene": "NewScene",
        "WriteRecap": "EndSession ConfirmBelief CloseSession !chaser.session.gm",
        "TellOutcome": "RollCheck=9,10 AcceptCheck",
        "Reword": "Say chaser.passage.manage",
        "RemovePassage": "AddPassage",
        "ForgetKnown": "WriteKnown",
        "LiftLimit StrikeLimit": "AddLimits",
        "AnswerRequest": "End /chaser_start QuickStart !QuickStart Join",
        "LetIn": "!/chaser_table",
        "StrikeText": f"{_NEW['chaser']} PitchDream !/chaser_table !chaser.strike:",
        "Reclaim Reassign": f"{_SEATED} /chaser_export End /chaser_import",
        "ReuseCharacter": f"{_SEATED} End chaser.keep chaser.keep {_NEW['chaser']}",
    },
    "skate": {
        "Accept Decline ProposeSwap Volunteer": _NEW["skate"],
        "SetSecrets": _NEW["skate"],
        "SwitchAlter": _DUEL,
        "GiveTitle": f"{_DUEL} Concede skate.keepsake",
        "AnswerSwap": f"{_NEW['skate']} ProposeSwap",
        "AnswerVolunteer": f"{_NEW['skate']} Volunteer",
        "AnswerDraw": "OfferDraw",
        "Seal SwapPrompt WritePassage": "Draw",
        "TakeOut": "Draw Draw WritePassage",
        "SaveDraft": f"{_DUEL} Draw Draw",
        "SealDraft": "Draw Draw WritePassage",
        "Mend": "Draw Draw Seal Seal",
        "AgreeToOpenPlay": f"{_DUEL} skate.more",
        "CloseOpenPlay": f"{_DUEL} skate.more AgreeToOpenPlay",
        "PayToLook": " ".join([_DUEL, *[f"{_WAKE}=6,6,5"] * 2, "Seal Seal", *[_SCRY] * 2]),
        "Claim Shelve": f"{_DUEL} Draw Seal TimeUp TimeUp",
        "Leave": _ERASING,
        "Resume": "Pause",
        "Share WriteEpilogue": f"{_DUEL} Concede",
    },
}
# These would cut the way to other moves short, so each waits until it is the goal.
SPOILERS = {
    *(
        "Pause",
        "Vanish",
        "Depart",
        "HandOver",
        "PassSeat",
        "SetCoGm",
        "EndCampaign",
        "AchieveDream",
        "EndSession",
        "Undo",
    ),
    *("Leave", "Decline", "Concede", "WalkAway"),
}
ENDINGS = {"EndCampaign", "Decline", "Concede", "WalkAway"}


def _goals(way):
    return [goal.replace("_", " ").replace("~", "_") for goal in way.split()]


@cache
def _named(key):
    """The move that a button's id carries."""
    return set(re.findall(r'\["([A-Z]\w+)"', key))


class Curiosity:
    def __init__(self, game, wanted, chance):
        self.chance, self.afresh = chance, _goals(_UNDER_WAY[game])
        self.ways = {
            one: _goals(way) for kinds, way in _WAYS[game].items() for one in kinds.split()
        }
        self.avoided = set()  # kinds of move, and parts of commands or ids
        self.reached = Counter()
        self.want(wanted)
        self.tried = Counter()  # offers' keys
        self.made = defaultdict(set)  # the kinds of move that each has made
        self.hints = defaultdict(dict)  # those that it may lead to, each with a distance
        self.eager = set()  # those that a screen puts forward as the next thing to do
        self.leads = defaultdict(dict)  # the offers that each showed, and how surely
        self.by_role = defaultdict(lambda: [0, 0])  # tries, and those that came to something

    def want(self, kinds):
        self.wanted, self.aimed_at = set(kinds), Counter()
        self.plan = []
        self._next_goal()

    @property
    def goal(self):
        return re.split("[=@]", self.plan[0].lstrip("!"))[0] if self.plan else None

    @property
    def faces(self):
        return [int(face) for face in re.findall(r"[=,](\d+)", self.plan[0] if self.plan else "")]

    @property
    def answers(self):
        return dict(re.findall(r"@(\w+):(\w*)", " ".join(self.plan[:2])))

    @property
    def is_for_gm(self):
        return bool(self.plan) and self.plan[0].startswith("!")

    def think(self, *, running, begun):
        """Give up a goal that is taking too long, and choose another when there is none."""
        self.spent += 1
        if self.spent > PATIENCE:
            self._next_goal()
        if self.wanted and not (self.plan and self.plan[-1] in self.wanted):
            kinds = self.chance.sample(sorted(self.wanted), len(self.wanted))
            kind = min(kinds, key=lambda kind: self.aimed_at[kind] + (kind in SPOILERS) / 2)
            self.aimed_at[kind] += 1
            way = self.ways.get(kind, [])
            is_stale = self.aimed_at[kind] % 3 == 0 and not self.avoided & ENDINGS
            if way[:1] != [END] and (is_stale or not running):
                way = [*self.afresh, *way]
            self.plan = [None, *(goal for goal in way if goal not in self.avoided), kind]
            self._next_goal()
        if (self.goal == END and not running) or (self.goal == BEGIN and begun):
            self._next_goal()

    def _next_goal(self):
        if not self.plan or self.plan[:1] != self.plan[1:2]:  # a goal repeated is for someone else
            self.refused = Counter()
        self.plan, self.spent, self.in_vain = self.plan[1:], 0, Counter()

    def moved(self, kind):
        self.reached[kind] += 1
        self.wanted.discard(kind)
        if kind == self.goal:
            self._next_goal()
        elif kind == "Accept" and self.goal == BEGIN:  # The other player has as far to go.
            self.spent, self.in_vain = 0, Counter()

    def learn(self, key, person, role, made, shown, *, worked, is_form):
        self.tried[key] += 1
        self.made[key].update(made)
        worked = bool(made) if _named(key) else worked  # a stale move is shown a screen too
        self.by_role[key, role][0] += 1
        self.by_role[key, role][1] += worked
        self.refused[key, person] += bool(made) or not worked
        if self.goal not in made:
            self.in_vain[key] += 0.3 if is_form and not made else 1 if worked else 0.5
        if self.goal and key.startswith(self.goal):
            if worked or START not in self.made[key]:
                self._next_goal()
        elif len(self.plan) > 1 and self.goal in self.made[key] and self.in_vain[key] >= 1.5:
            self._next_goal()  # it has probably been done already
        faded = {child: max(sure * 0.7, 0.4) for child, sure in self.leads[key].items()}
        self.leads[key] = faded | dict.fromkeys(sorted(shown - {key}), 1)

    def fit(self, key, person, role):
        """How likely someone in this role is to get anywhere with it."""
        tries, worked = self.by_role[key, role]
        return ((worked + 0.5) / (tries + 1)) ** 3 * 0.05 ** self.refused[key, person]

    def appeal(self, keys, *, running):
        """A weight for each key: its own, or that of the best thing that it leads to."""
        known = {}

        def value(key, depth):
            if (key, depth) not in known:
                best = value(key, 0) if depth else self._own(key, running)
                if depth and best not in (NEVER, SELDOM):
                    onward = (sure * value(to, depth - 1) for to, sure in self.leads[key].items())
                    best = max(best, 0.5 * max(onward, default=0) * 0.4 ** self.in_vain[key])
                known[key, depth] = best
            return known[key, depth]

        return [value(key, 3) ** 3 for key in keys]

    def _own(self, key, running):
        goals = {END: ENDINGS, BEGIN: {"Accept"}}.get(self.goal, {self.goal})
        named = _named(key)
        kinds, tried = named or self.made[key], self.tried[key]
        hints = {} if named else self.hints[key]
        near = kinds | {kind for kind, distance in hints.items() if distance < 1}
        if kinds & self.avoided or any(part in key for part in self.avoided):
            return NEVER
        if kinds & goals or key.startswith(self.goal or "\0"):
            value = 150
        elif kinds & SPOILERS or (START in kinds and (running or self.plan)):
            return SELDOM
        else:
            distance = min((hints[goal] for goal in goals if goal in hints), default=9)
            value = max(
                70 * 0.5**distance / (1 + tried / 4) / (10 if kinds else 1),
                30 if kinds & self.wanted else 20 / (1 + tried) if near & self.wanted else 0,
                6 / (1 + 2 * tried),
                2 if key in self.eager or START in kinds else 1 if kinds else 0.4,
            )
        return value * 0.4 ** self.in_vain[key]
