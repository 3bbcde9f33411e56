"""Says why no record can catch certain mutants.

A survivor's pattern is a regular expression on its description, as `scripts/mutate` prints it.
"""

_FUNCTIONS_BY_PURPOSE = {
    "making entries, proofs and files": """
        *.sign *.as_item *as_value SigningKey.* Play.of chunks write
        prove draw inner Witness.* Coins.* Masked.remasked Scalar.__sub__ ShuffleInputs.make
    """,
    "taking part in a live game": """
        Setup.seats_of rules_of precompute_points Referee.shuffle_inputs_after
        VerifiedShuffle.matches
    """,
    "text for people": """
        _options_allowing _changes_text _hold_message _take_groups_message _why_not_groups
        cards_text table_text Option.allowed quote suggestion _nearest _changes
        Rules.__repr__ Rules.settings Rules.nearest Rules.summary Rules.advice Rules.terms
    """,
    "checking a program's arguments": "check_types",
    "choosing the rules": "Rules.preset Rules.with_house _read_change house_options",
    "listing the legal moves": """
        held_values one_group selections _selections_of_few _RankCountSearch.*
    """,
    "facts for interfaces and bots": """
        players_of Game.started raises captured_counts spades_were_shared
        Rules.has_builds Rules.table_value
        Position.rounds_left Position.points_so_far Position.has_seen Position.majorities
    """,
}
#: The functions that judge no record, by qualified name. `*` stands for any text.
NOT_FOR_RECORDS = [name for names in _FUNCTIONS_BY_PURPOSE.values() for name in names.split()]

_BY_REASON = {
    # The change makes no difference to any result.
    "it is the same test of the same values": [
        r"(_check_seats|find_piles) \[shift\] len\(.* as len\(.*\) < ",
        r"Game.open \[shift\] entry.number != 0 as entry.number > 0",
        r"_by_side \[turn\] seat \+ 2 as seat - 2",
        r"Commit.read \[shift\] 0 -1 in array",
        r"_check_build \[shift\] 0 -1 in raised\[0\]",
        r"(_deal_out|Position.dealt) \[shift\] 0 -1 in \w+.order\[0\]",
        r"score_lines \[shift\] len\(DECK\) \+1 in _majority",
        r"_spade_points \[shift\] len\(_SPADES\) -1 in _majority",
        r"RecordFile.__init__ \[shift\] _CHECKSUM_SIZE \+1 in self._read",
        r"_known_rules \[turn\] .*key=str",
    ],
    "the loop only reads the items, and the mistake's own list() reads them all": [
        r"_unsupported \[skip\]"
    ],
    "nothing has the value 14 without royal": [
        r"lone_ace \[option\] .* as self.values == 'plain'$"
    ],
    "only a take changes a running score": [r"Position.play \[option\] .* as self.ends_at_once$"],
    "without sweeps, the sheet has no line for them": [
        r"sweeps_score \[option\] not rules.sweeps or .* as self.last and"
    ],
    "a bundle scores its size, whatever a card is worth": [
        r"card_points \[shift\] 0 .1 in return 0$"
    ],
    "this worth is only shown, and score_lines counts the line's points without it": [
        r"score_items \[shift\] 1 .1 in (_item|Item)\('(bundle|sweeps|last-take)'",
    ],
    "it only adds a line that is worth nothing": [
        r"score_items \[option\] .* in if rules.most_(cards|spades):$"
    ],
    "a finished deal has 13 captured spades or none, so no seat leads with one": [
        r"_spade_points \[shift\] 0 \+1 in most > 0"
    ],
    "proved shuffles and shares leave one of the 52 cards": [
        r"_deal_out \[shift\] len\(DECK\) \+1 in card_at"
    ],
    "a sheet never ends with a majority": [r"carry_forward \[skip\] over \[:-1\]"],
    "only one side has the last take, so another contender got there before that step": [
        r"_counting_steps \[skip\] over \[:-?1\] of \('sweeps'"
    ],
    "it only limits msgpack's memory, and the checks after it refuse the same bytes": [
        r"(decode|Entry.read) \[shift\] .* in (max_\w+=|len\(data\) \+ 1)",
    ],
    "a verifier makes scalars only of numbers up to 52": [r"Scalar.of \[shift\] ORDER"],
    "cancelling pairs only saves time: the search finds the same groups": [r"_without_pairs "],
    "no card has rank 0, and a group that overshoots is never completed": [
        r"(_search|_complete_group) \[shift\] 0 -1 in range",
        r"_complete_group \[turn\] min",
    ],
    "cards of the value itself are gone by then, and aces alone always make up the sum": [
        r"_search (\[skip\] over \[(:-1|1:)\] of|\[shift\] 0 \+1 in) range\(value",
    ],
    "seat 0 is never a stand-in": [r"_check_heirs \[skip\] over \[1:\] of pairs"],
    "a dealing never begins with the table": [r"_deal_out \[skip\] over \[1:\]"],
    "Bundles has no builds": [r"_check_holdings \[lapse\] one_of.verify only in Casino"],
    "no build holds a face card, so its rank differs too": [
        r"_check_face_card_take \[removal\] pile.value"
    ],
    "no build outlasts its owner's hand": [r"_scored \[skip\] over \[:1\] of pile.cards"],
    "the largest bundle, if there is only one, has a card": [r"winners \[shift\] 0 "],
    "the lot replaces this dealer before any card is dealt": [r"Referee.open \[shift\] 0 \+1"],
    "a game ends with a deal, after which no card counts as played": [
        r"accept \[lapse\] owed is None only before any move"
    ],
    "it is the same at the end of a deal, or is set again before it is read": [
        r"_move \[reset\] (deck|sharers) kept from",
        r"_scored \[reset\] (rules|seats|deal|hand_sizes|result|carried) kept from",
    ],
    "only the first deal's nonces are used": [r"_move \[reset\] nonces kept from"],
    "an entry with a setup's predecessor is judged as a setup, never as a rival": [
        r"_begin_game \[reset\] self.setup kept",
        r"_check_entry \[skip\] over \[1:\] of self._accepted_entries",
    ],
    "a file's last item is never one that was accepted before": [
        r"_accepted_entries \[skip\] over \[:-1\]"
    ],
    # Another check has refused the same records first, or does so next under the same rule.
    "the payload's form has bounded the card": [r"check_form .*(0 <= card|card < 52)"],
    "Position.move has checked a record's move": [r"judge \[removal\] (check_form|if move.piles)"],
    "a proved card cannot have been seen": [r"judge \[removal\] if position.has_seen"],
    "the holding proofs refuse the same moves": [
        r"_check_casino \[removal\] if missing",
        r"_check_casino \[shift\] len\(owned\) >=",
    ],
    "build.value refuses a build with no value": [
        r"(_check_casino|_check_raise) \[shift\] 0 .1 in \w+.value or 0",
    ],
    "the referee compares the whole list of options too": [
        r"from_options .*(of CORE|if name not in options|at_default)"
    ],
    "no option has a number of four digits": [r"Option.read \[shift\] 3 \+1"],
    "a setup's options have been read from text, one by one": [
        r"Rules.__post_init__ (\[removal\] option.check|\[skip\] over \[1:\])",
        r"Option.check \[removal\] if type",
    ],
    "everybody left, which follows.seats refuses in any order": [r"heir_order .* in default=0"],
    # The rules are a library too, and the referee gives interfaces more than a verdict has.
    "it guards the library against calls that a referee never makes": [
        r"Position.start .*(check_types|check_seats|dealer|opening)",
        r"Position.(dealt|mover) \[removal\]",
        r"judge \[removal\] if not isinstance\(",
    ],
    "a referee always gives the opening scores": [r"Position.start \[shift\] 0 .1 in \(0,\)"],
    "a referee sees no hand": [r"(judge|_check_casino) .*\bhand\b"],
    "a referee gives points for majorities only in finished deals": [
        r"_majority \[turn\] in_deck - sum",
        r"_spade_points \[option\] finished and .* as rules.shares_tied_spades and",
    ],
    "it only words a refusal": [
        r"_check_face_card_take .* in card.rank - 1$",
        r"_verdict \[reset\] reason kept",
    ],
    "no verdict holds the table number; the worked deal does": [
        r"_choose_dealer \[shift\] .* in 10 \*\* 6"
    ],
    "it is for interfaces and bots, and no verdict holds it": [
        r"\[reset\] (plays|proved) kept",
        r"Position.unscored \[shift\] 3 ",
        r"_scored \[reset\] (table|captured|result) kept in replace\(self,",
        r"(_scored|_won_at_once) \[reset\] (\w+ kept in replace\(result|result kept in replace)",
        r"(score_lines|_sweep_points) \[shift\] 0 .1 in \(0,\)$",
        r"_scoring_cards_line \[shift\] .*len\(item.cards\) > 1",
        r"_verdict \[reset\] key kept",
        r"_check_entry \[skip\] .* of events",
        r"(_verdict|_begin_following_game) .*sorted\(self.resigned\)",
    ],
}
#: The reason for each pattern.
SURVIVORS = {pattern: reason for reason, patterns in _BY_REASON.items() for pattern in patterns}
