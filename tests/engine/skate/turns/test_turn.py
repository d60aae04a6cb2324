import pytest
from msgspec.structs import replace

from engine.cards.playing import DECK, is_face, suit
from engine.refusal import Refusal, Stale
from engine.skate.model.events import Entry, Played
from engine.skate.model.moves import PayToLook, Seal, SwapPrompt, TakeAction
from engine.skate.model.pack import Scape, built_in
from engine.skate.model.terms import Action, Disclosures
from engine.skate.model.traits import Tell, Trait
from engine.skate.rules import SKATE
from engine.words import Words
from tests.support.skate_cases import ANN, BOB, PLAYERS, alter, duel_at

HIT, MISS, CRITICAL = (5, 5, 6), (1, 2, 2), (6, 6, 5)


@pytest.fixture
def act(dice):
    def act(sitting, player, action, roll=HIT, scry=False):
        dice.load(*roll)
        sitting.play(player, TakeAction(sitting.state.step, action, scry))
        return SKATE.view(sitting.state, player)

    return act


def seal_both(sitting):
    step = sitting.state.step
    for player in PLAYERS:
        sitting.play(player, Seal(step))
    return [SKATE.view(sitting.state, player) for player in PLAYERS]


def test_a_second_face_card_goes_back_into_the_deck(act):
    view = act(duel_at(alter(("KH", "QS"))), ANN, Action.WAKE_UP)
    face, card = view.lucidity.result.cards
    assert face == "KH" and not is_face(card)
    assert view.removed == ("KH",) and view.discards == (card,)
    assert view.lucidity.result.terms.limit == 2
    assert len(view.lucidity.prompts) == 2


def test_a_face_card_is_discarded_on_a_failure(act):
    view = act(duel_at(alter(("KH", "10S"))), ANN, Action.WAKE_UP, MISS)
    assert view.removed == () and view.discards == ("KH", "10S")


def test_an_empty_deck_takes_the_discards_back(act):
    view = act(duel_at(alter(hand=2, rest="discards")), ANN, Action.PROGRESS)
    assert view.discards == () and len(view.deck) == 49


def test_a_deck_of_only_face_cards_takes_the_discards_back(act):
    view = act(duel_at(alter(("KH", "QS", "JD"), rest="discards")), ANN, Action.WAKE_UP)
    assert view.lucidity.result.cards[0] == "KH"
    assert len(view.deck) == 50 and {"QS", "JD"} <= set(view.deck)


def test_a_scry_of_an_empty_deck_sees_a_reshuffled_card(act):
    sitting = duel_at(alter(("2H",), rest="discards"))
    view = act(sitting, ANN, Action.WAKE_UP, scry=True)
    assert view.next_card == sitting.state.alters[0].piles.deck[0]


def test_a_gift_leaves_the_last_scried_card_on_top(act):
    sitting = duel_at(alter(("2H", "9C"), rest="discards"), alter(("3D",)))
    act(sitting, ANN, Action.WAKE_UP, scry=True)
    act(sitting, BOB, Action.PROGRESS)
    ash, _ = seal_both(sitting)
    assert ash.next_card == "9C" and ash.hand == (ash.news.gift,) != ("9C",)


def test_harm_takes_the_oldest_cards(act):
    sitting = duel_at(alter(("2H",), wakefulness=1, hand=1), alter(("10S",), hand=3))
    act(sitting, ANN, Action.HARM)
    act(sitting, BOB, Action.WAKE_UP, MISS)
    _, wren = seal_both(sitting)
    assert wren.news == Disclosures(harm=2, lost=DECK[:2]) and wren.hand == DECK[2:3]


def test_a_failed_copy_still_learns_the_action(act):
    sitting = duel_at(alter(("10H",), wakefulness=3), alter(("2S",), hand=1), away=True)
    assert act(sitting, ANN, Action.COPY, MISS).wakefulness == 3
    act(sitting, BOB, Action.WAKE_UP, scry=True)
    ash, wren = seal_both(sitting)
    copied = ash.news.copied
    assert (copied.action, copied.effect, ash.wakefulness) == (Action.WAKE_UP, 2, 2)
    assert ash.news.their_card is None and wren.news == Disclosures(used_copy=True)


def test_the_copy_modifier_can_go_to_the_cr(act):
    view = act(duel_at(alter(("5S",)), away=True, copy_to_cr=True), ANN, Action.COPY)
    assert (view.lucidity.result.cr, view.lucidity.result.total) == (7, 19)


@pytest.mark.parametrize(
    ("away", "action", "why"),
    [(False, Action.COPY, "away"), (True, Action.PROGRESS, "home"), (False, Action.HARM, "costs")],
)
def test_an_illegal_action_is_refused_and_rolls_nothing(away, action, why):
    sitting = duel_at(away=away)
    with pytest.raises(Refusal, match=why):
        sitting.play(ANN, TakeAction(sitting.state.step, action))
    assert not sitting.draws


def test_a_second_press_and_an_old_button_are_stale(act):
    sitting = duel_at()
    act(sitting, ANN, Action.WAKE_UP)
    with pytest.raises(Stale):
        sitting.play(ANN, TakeAction(1, Action.PROGRESS))
    act(sitting, BOB, Action.WAKE_UP)
    seal_both(sitting)
    with pytest.raises(Stale):
        sitting.play(ANN, TakeAction(1, Action.WAKE_UP))


def test_a_look_is_sold_once_and_only_before_the_seal(act):
    sitting = duel_at(alter(("10H", "4C")), alter(("10H",)))
    for player in PLAYERS:
        act(sitting, player, Action.WAKE_UP, MISS, scry=True)
    sitting.play(ANN, PayToLook(1))
    sitting.play(BOB, Seal(1))
    assert SKATE.view(sitting.state, ANN).next_card == "4C"
    for player in PLAYERS:
        with pytest.raises(Stale):
            sitting.play(player, PayToLook(1))


def test_a_tie_starts_everything_over_but_the_journals(act):
    sitting = duel_at(*[alter(("KH", "AS"), wakefulness=9, hand=2, scries=3)] * 2, away=True)
    for player in PLAYERS:
        act(sitting, player, Action.WAKE_UP, scry=True)
    for view in seal_both(sitting):
        assert (view.step, view.turn, view.at_home, view.news) == (
            3,
            1,
            True,
            Disclosures(restarted=True),
        )
        assert (view.wakefulness, view.scries, view.next_card, view.deck) == (0, 0, None, DECK)
    assert sum(isinstance(event, Entry) for event in sitting.events) == 2


def test_an_entry_can_change_until_both_seal_and_a_long_one_arrives_whole(act):
    sitting = duel_at()
    act(sitting, ANN, Action.WAKE_UP)
    act(sitting, BOB, Action.WAKE_UP)
    sitting.play(ANN, Seal(1, "First thoughts"))
    sitting.play(ANN, Seal(1, "word " * 800, "Who are you?"))
    sitting.play(BOB, Seal(1))
    found = SKATE.view(sitting.state, BOB).found
    assert len(found.entry) == 3999 and found.entry.by == ANN and found.response == "Who are you?"
    entry = next(event for event in sitting.events if isinstance(event, Entry))
    assert (len(entry.text), entry.scape) == (3999, Scape.DREAM)


def test_swapping_changes_only_the_prompt_and_never_to_a_barred_one(act):
    pack, topics = built_in(), built_in().index.topics
    wren = alter()
    wren = replace(wren, made=replace(wren.persona, topics=tuple(map(Words, topics))))
    sitting = duel_at(alter(("9S",)), wren)
    first = view = act(sitting, ANN, Action.WAKE_UP)
    for _ in range(30):
        (old,) = view.lucidity.prompts
        assert not pack.prompt(Scape.DREAM, old).tags and suit(old) == "S"
        sitting.play(ANN, SwapPrompt(1, 0, old))
        view = SKATE.view(sitting.state, ANN)
        assert view.lucidity.prompts != (old,) and view.lucidity.result == first.lucidity.result
    with pytest.raises(Stale):
        sitting.play(ANN, SwapPrompt(1, 0, old))
    act(sitting, BOB, Action.WAKE_UP)
    seal_both(sitting)
    assert next(e for e in sitting.events if isinstance(e, Played)).prompts == view.lucidity.prompts


def test_a_dearer_harm_must_be_affordable_and_hits_harder_against_a_ward(act):
    cruel = Trait("Cruel", "", harm_cost=2, harm_extra=2)
    poor = duel_at(alter(wakefulness=1, trait=cruel))
    assert Action.HARM not in SKATE.view(poor.state, ANN).actions
    wren = alter(("10S",), hand=5, trait=Trait("Warded", "", ward=1))
    sitting = duel_at(alter(("2H",), wakefulness=3, trait=cruel), wren)
    assert act(sitting, ANN, Action.HARM).wakefulness == 1
    act(sitting, BOB, Action.WAKE_UP, MISS)
    _, wren = seal_both(sitting)
    assert (wren.news.harm, len(wren.hand)) == (3, 3)


@pytest.mark.parametrize(
    ("tell", "news"),
    [
        (Tell.ACTION, Disclosures(action=Action.WAKE_UP)),
        (Tell.SCRY, Disclosures(scried=True)),
        (Tell.HAND, Disclosures(held=2)),
        (Tell.WAKEFULNESS, Disclosures(wakefulness=3)),
    ],
)
def test_a_trait_discloses_one_thing_more(act, tell, news):
    sitting = duel_at(alter(("2H",), hand=2, trait=Trait("Open", "", discloses=tell)))
    act(sitting, ANN, Action.WAKE_UP, scry=True)
    act(sitting, BOB, Action.WAKE_UP)
    ash, wren = seal_both(sitting)
    assert (ash.news, wren.news) == (Disclosures(), news)


def test_traits_bend_the_total_the_scry_the_look_and_the_hand(act):
    bent = Trait(
        "Bent", "", progress_bonus=2, home_bonus=-1, scry_discount=1, look_cost=0, hand_limit=2
    )
    sitting = duel_at(*[alter(("10D",), wakefulness=2, hand=1, trait=bent)] * 2)
    ash = act(sitting, ANN, Action.PROGRESS, CRITICAL, scry=True)
    assert (ash.lucidity.result.total, ash.lucidity.result.cr, len(ash.hand)) == (21, 12, 2)
    act(sitting, BOB, Action.WAKE_UP, MISS, scry=True)
    sitting.play(BOB, PayToLook(1))
    assert SKATE.view(sitting.state, BOB).wakefulness == 2
