"""Every command that can be typed at a table: its names, help, timing and handler."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from casino_p2p.bots import LEVELS
from casino_p2p.rules import PRESETS, Rules
from casino_p2p.rules.cards import restyle
from casino_p2p.ui import words
from casino_p2p.ui.lines import answers
from casino_p2p.ui.lines.dialogue import Dialogue
from casino_p2p.ui.lines.timing import Due
from casino_p2p.ui.state import TableState
from casino_p2p.ui.wording import TableWording, listed

#: It gets the whole line, and raises BadCommand.
Handler = Callable[[Dialogue, str], Awaitable[None] | None]


def _always(state: TableState) -> bool:
    return True


def _in_a_game(state: TableState) -> bool:
    return not state.lobby


def _hosting(state: TableState) -> bool:
    return state.lobby is not None and state.hosting


@dataclass(frozen=True)
class LineCommand:
    """One row of `COMMANDS`."""

    name: str
    run: Handler
    #: When it is carried out, if it was piped.
    due: Due
    #: Its lines in the help, and when they are shown there.
    help: str = ""
    listed: Callable[[TableState], bool] = _in_a_game
    #: No short form is a card or starts a move.
    short: str = ""
    aliases: tuple[str, ...] = ()
    #: Whether more words may follow its name.
    takes_text: bool = False


def _question(answer: answers.Answer) -> Handler:
    return lambda dialogue, _line: dialogue.answer(answer)


def _lobby_command(name: str, help: str) -> LineCommand:
    return LineCommand(name, Dialogue.arrange, Due.LOBBY, help, _hosting, takes_text=True)


def _help(state: TableState, wording: TableWording) -> list[str]:
    if state.queued:
        return ["You are waiting for a seat, and need type nothing.", "  quit, or q: leave"]
    if state.serving:
        return ["This table is closed, and you need type nothing.", "  quit, or q: stop waiting"]
    if _hosting(state):
        lines = ["You are the host. Before the game you can type:"]
    elif state.lobby:
        lines = ["Until the host starts you can type:"]
    else:
        lines = [restyle(line, wording.style) for line in answers.move_help(state.rules or Rules())]
    for command in COMMANDS:
        if command.listed(state):
            lines += [f"  {line}" for line in command.help.splitlines()]
    return lines


_QUESTION = Due.ANY_TIME | Due.WITHOUT_A_SEAT
_CARD_QUESTION = _QUESTION | Due.ONCE_DEALT

#: Any line that is no other command.
MOVE = LineCommand("", Dialogue.move, Due.MY_TURN)
#: In the order of the help.
COMMANDS = (
    _lobby_command("start", "start: begin with those who are seated"),
    _lobby_command("rules", f"rules NAME: one of {', '.join(PRESETS)}"),
    _lobby_command("house", "house OPTION=VALUE: change one rule, like house sweeps=on"),
    _lobby_command(
        "players", "players N: begin by itself once N seats are filled. players any undoes it"
    ),
    _lobby_command("bot", f"bot LEVEL: seat a bot. The levels are {listed(LEVELS)}"),
    _lobby_command("remove", "remove NAME: send someone away"),
    _lobby_command("swap", "swap NAME NAME: two players change places, which chooses partners"),
    _lobby_command(
        "hints", "hints on, hints off: for everybody. hints on for NAME: for one player"
    ),
    _lobby_command("watchers", "watchers on, watchers off: let others look on, or not"),
    LineCommand("moves", Dialogue.move, Due.MY_TURN, short="m", takes_text=True),
    LineCommand("", Dialogue.ready, Due.EMPTY_LINE),
    LineCommand(
        "ready",
        Dialogue.ready,
        Due.MY_TURN,
        "Enter, or ready: show the hand of the player in turn",
        lambda state: _in_a_game(state) and state.shared,
    ),
    LineCommand(
        "hint",
        Dialogue.hint,
        Due.MY_TURN,
        "hint: a good move, and why",
        lambda state: _in_a_game(state) and state.may_hint,
    ),
    LineCommand(
        "hand",
        _question(answers.hand),
        _CARD_QUESTION,
        "hand, table, score, or h, ta, s: see them again",
        short="h",
    ),
    LineCommand("table", _question(answers.table), _CARD_QUESTION, short="ta"),
    LineCommand("score", _question(answers.score), _CARD_QUESTION, short="s"),
    LineCommand(
        "captured",
        _question(answers.captured),
        _CARD_QUESTION,
        "captured, or c: the cards that each side has captured in this deal",
        short="c",
    ),
    LineCommand(
        "last",
        _question(answers.last),
        _CARD_QUESTION,
        "last, or l: everyone's latest move, and how much of the deal is left",
        short="l",
    ),
    LineCommand(
        "log",
        Dialogue.log,
        Due.ANY_TIME | Due.ONCE_DEALT,
        "log: the game's latest lines. log 30 and log all give more",
        takes_text=True,
    ),
    LineCommand(
        "who",
        _question(answers.who),
        _QUESTION,
        "who, or w: the players, and the table number",
        short="w",
    ),
    LineCommand("nudge", Dialogue.send, Due.ANY_TIME, "nudge: ring the bell of the player in turn"),
    LineCommand(
        "rematch",
        Dialogue.send,
        Due.OFFER,
        "rematch, replay, review: after the game, play again or look back at it",
    ),
    LineCommand("replay", Dialogue.replay, Due.AFTER_THE_GAME),
    LineCommand("review", Dialogue.review, Due.AFTER_THE_GAME, takes_text=True),
    LineCommand(
        "lobby",
        Dialogue.send,
        Due.AFTER_THE_GAME | Due.BEFORE_THE_FIRST_MOVE,
        "lobby: after the game, the host goes back to change players or rules\n"
        "lobby, lobby without NAME: before the first move, call the game off",
        takes_text=True,
    ),
    LineCommand(
        "carry on",
        Dialogue.send,
        Due.OFFER | Due.CARRYING_ON,
        "carry on, carry on with bots: go on without someone who is gone or idle",
        aliases=("carry on with bots", "carry on with a bot"),
    ),
    LineCommand(
        "say",
        Dialogue.send,
        Due.ANY_TIME | Due.ONCE_SEATED,
        "say TEXT: chat",
        lambda state: not state.shared,
        takes_text=True,
    ),
    LineCommand(
        "say",
        Dialogue.send,
        Due.ANY_TIME | Due.ONCE_SEATED,
        "say TEXT: chat. say NAME: TEXT tells who of you speaks",
        lambda state: state.shared,
        takes_text=True,
    ),
    LineCommand(
        "repeat",
        Dialogue.repeat,
        Due.ANY_TIME,
        "repeat, or r: the last thing said",
        _always,
        short="r",
    ),
    LineCommand(
        "rules",
        _question(answers.rules),
        _QUESTION | Due.LOBBY,
        "rules: how this game is played",
        _always,
    ),
    LineCommand("help", _question(_help), _QUESTION, short="?"),
    LineCommand("adjourn", Dialogue.adjourn, Due.ANY_TIME),
    LineCommand("resign", Dialogue.resign, Due.ANY_TIME | Due.ONCE_DEALT, takes_text=True),
    LineCommand("quit", Dialogue.quit, _QUESTION, "quit, or q: leave", _always, "q", ("exit",)),
)
_BY_WHOLE_LINE = {
    name: command
    for command in COMMANDS
    if not command.takes_text
    for name in (command.name, *command.aliases)
}
_BY_FIRST_WORD = {command.name: command for command in COMMANDS if command.takes_text}
_BY_SHORT_FORM = {command.short: command for command in COMMANDS if command.short}


def spelt_out(line: str) -> str:
    """Return `line`, with a short form replaced by its command's name."""
    word, rest = words.split(line)
    command = _BY_SHORT_FORM.get(word)
    if command and (command.takes_text or not rest):
        return f"{command.name} {rest}".strip()
    return line


def command_for(line: str) -> LineCommand:
    """Return the command that a line asks for, once it has been `spelt_out`."""
    whole = " ".join(line.lower().split())
    return _BY_WHOLE_LINE.get(whole) or _BY_FIRST_WORD.get(words.split(line)[0], MOVE)
