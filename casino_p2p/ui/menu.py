"""Choosing one turn's move from typed lines: in notation, or from a numbered list."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from casino_p2p.rules import AmbiguousMove, Card, IllegalMove, Move, MoveError, UnreadableMove, View
from casino_p2p.rules.words import Rank, read_items, split_words

PAGE = 20


class Menu:
    """Lives for one turn, so that a number can only mean a move shown in that turn."""

    def __init__(self, view: View, style: str) -> None:
        # Listed in the order in which the hand is shown.
        self.view = View(view.position, view.seat, sorted(view.hand))
        self._style = style
        self._shown: list[Move] = []
        # A crowded table has millions of moves: they are drawn a page at a time.
        self._rest: Iterator[Move] = iter(())

    def read(self, line: str) -> Move | list[str]:
        """The move that `line` chooses, or the lines of the list it asks for. Raises MoveError."""
        word, _, rest = line.lower().partition(" ")
        if word.startswith("#"):
            return self._pick(line[1:].strip())
        if word == "more" and self._shown:
            return self._page()
        if word in ("moves", "more"):
            return self._open(self._moves_of(rest) if rest else self.view.legal_moves())
        if line.isdecimal() and self._shown:
            raise UnreadableMove(
                f"A bare number plays nothing. For a move of the list, put # first: #{line[:6]}."
            )
        return self.view.parse(line)

    def explain(self, error: MoveError) -> list[str]:
        """Why a line played nothing, in one of three ways. Candidates become the list."""
        reason = error.text(self._style)
        if isinstance(error, IllegalMove):
            return [f"Not allowed: {reason}"]
        if not isinstance(error, AmbiguousMove):
            return [f"Not understood: {reason}"]
        lines = [f"Which one? {reason}"]
        if error.candidates:
            lines += self._open(error.candidates)
        if error.more:
            lines.append("There are others. Name the cards, or type moves and your card.")
        return lines

    def _moves_of(self, text: str) -> Iterator[Move]:
        named = read_items(split_words(text))
        cards = [card for card in self.view.hand if card in named or Rank(card.rank) in named]
        if not cards:
            what = named[0] if named and isinstance(named[0], Card) else "such a card"
            raise IllegalMove("card.hand", f"You do not hold {what}.")
        return chain.from_iterable(map(self.view.legal_moves, cards))

    def _open(self, moves: Iterable[Move]) -> list[str]:
        self._shown, self._rest = [], iter(moves)
        return self._page()

    def _page(self) -> list[str]:
        first = len(self._shown) + 1
        moves = list(islice(self._rest, PAGE + 1))
        if not moves:
            return ["That was all of them." if self._shown else "That card cannot be played now."]
        self._shown += moves[:PAGE]
        self._rest = chain(moves[PAGE:], self._rest)
        lines = [f"  #{n} {move.text(self._style)}" for n, move in enumerate(moves[:PAGE], first)]
        more = ", or more for the next ones" if moves[PAGE:] else ""
        return [*lines, f"To play one, type its number with the # sign, like #{first}{more}."]

    def _pick(self, number: str) -> Move:
        if not self._shown:
            raise UnreadableMove("No list has been shown this turn. Type moves to see one.")
        if not (re.fullmatch(r"[0-9]{1,6}", number) and 1 <= int(number) <= len(self._shown)):
            raise UnreadableMove(f"The list goes from #1 to #{len(self._shown)}.")
        return self._shown[int(number) - 1]
