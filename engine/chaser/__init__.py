"""Dreamchaser. Each topic's file holds its moves, the rules for them and the views that it posts.

Shared by every topic
    game        `RULES`, `begin`, the legal moves, and what each person may see
    terms       the vocabulary and the limits
    character   a character, and the parts of their sheet
    state       the snapshot: a `Campaign` and its parts
    events      the history, from which a chronicle is written
    draft       a move in the making, and `@rule`, which binds a move to its function
    changes     what differs between two sheets, for public edits and undo
    undo        the last few moves, kept as reverse patches

At the table
    scoring     what two dice mean
    checks      rolling, rerolls, Boons and the GM's grace
    check_view  a check's message, and the choices left in it
    settling    damage, defeat and the Tags offered afterwards
    challenges  adding, editing and ending Challenges
    tracker     the message that follows one
    votes       Tag Votes
    sheets      edits to a character, by its player or the GM
    scenes      scenes, The Zone and The One
    settings    the pace and the house rules

The campaign
    seats       joining, absence, leaving, allies and the GM's seat
    dream_map   the set-up board: pitches, the vote, Roles, Milestones and their order
    creation    what makes a new character legal
    quick_start finishing a character from `archetypes`, or reusing one
    vision      Vision Rolls
    wealth      purchases
    milestones  accomplishing them, and their rewards
    sessions    Belief, Gratitude, the recap, the Dream achieved and the end
    desk        the GM's secrets: notes, prepared Challenges and the spotlight
    ready_made  a dozen Challenges for the desk
    export      the campaign as a file, and the check of its dice
    importing   a campaign from such a file; `vetting` is what the file must satisfy
    returning   players take their imported characters back
"""
