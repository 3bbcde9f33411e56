"""What to tell a player who is choosing a move."""

from casino_p2p.rules import IllegalMove, Move, Pile
from casino_p2p.rules.cards import restyle
from casino_p2p.ui.wording import counted

from .cards import worth
from .picker import Picker
from .scene import Scene
from .text import Line, Text, tinted


def guidance(scene: Scene, picker: Picker, ready: Move | None, pointed: Pile | None) -> Line:
    """`ready` is the move that Enter would play, and `pointed` the pile under the cursor."""
    if picker.card is None:
        if picker.piles:
            return ["Now pick the card from your hand that goes with these."]
        how = " Pick a card: click it, press its number, or type a move."
        return [Text("Your turn.", "accent"), how]
    style, card = scene.style, picker.card.text(scene.style)
    if ready:
        return _about_to(scene, picker, ready)
    if not picker.reach:
        sentence = f"{card} can neither take nor build here. {_why_no_trail(picker)}"
        return tinted(restyle(sentence, style), style)
    if pointed and pointed.value:
        return tinted(f"This is {scene.words.pile(pointed)}. Enter picks it.", style)
    if picker.piles:
        return ["That is not a move yet. Pick more piles, or press Esc to start again."]
    kinds = " or ".join(sorted(set().union(*picker.reach.values()), reverse=True))
    trail = "" if _why_no_trail(picker) else ", or trail it"
    return tinted(f"{card} can {kinds}. Pick from the marked piles{trail}.", style)


def _why_no_trail(picker: Picker) -> str:
    assert picker.card is not None
    try:
        picker.view.check(Move("trail", picker.card))
    except IllegalMove as refusal:
        return str(refusal)
    return ""


def _about_to(scene: Scene, picker: Picker, move: Move) -> Line:
    deed = scene.words.move(picker.view.seat, move).removeprefix("You ").removesuffix(".")
    if move.kind == "trail":
        deed += " onto the table"
    points = sum(worth(card, picker.view.position.rules) for card in move.cards)
    if move.kind == "take" and points:
        deed += f", for {counted(points, 'point')}"
    more = " Or pick more piles." if picker.piles and set(picker.reach) - picker.piles else ""
    said = tinted(f" to {deed}.", scene.style)
    why = [] if picker.reach else ["Nothing to take", "" if picker.bundles else " or build", ". "]
    return [*why, "Press ", Text("Enter", "accent"), *said, Text(more, "quiet")]
