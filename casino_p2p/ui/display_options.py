"""The user's choices that every interface honours."""

from dataclasses import dataclass

#: The bell is for someone who has had time to look away.
BELL_AFTER_SECONDS = 5
#: A second Enter or click this soon is the last player's, and must not uncover the next hand.
SLIP_SECONDS = 0.5


@dataclass(frozen=True)
class DisplayOptions:
    #: "symbols", "letters" or "words". Already "letters" where the encoding has no suit symbols.
    cards: str = "symbols"
    #: "auto", "dark" or "light".
    theme: str = "auto"
    four_colour: bool = False
    bell: bool = True
    #: The terminal's encoding has no suits or box drawing.
    ascii_only: bool = False
    #: A bot plays my seat, or I only watch: the end of input does not end the game.
    hands_off: bool = False
    #: The table stays open after the game, for a rematch or to carry on, until `Leave`.
    stays: bool = False
