"""Why a link could not be made or kept. Each message names the cause and the next step."""

_SAME_VERSION = "Install the same casino on both sides."

#: What the reason in a `goodbye` frame means to whoever gets it, and what they can do.
GOODBYES = {
    "left": ("The other side closed the table.", "Ask the host to open it again."),
    "full": ("The table is full.", "Ask the host for a table with more seats."),
    "started": ("The table is full: its game has started.", "Ask the host for a new table."),
    "moved-on": ("The others have carried on without you.", "Join their next table."),
    "removed": ("The host removed you from the table.", ""),
    "code": ("That is not the table's code.", "Ask the host to read it out again."),
    "no-watchers": ("This table takes no watchers.", "Its host can allow them with --watchers."),
    "watchers-full": ("The table has its 16 watchers already.", "Try again later."),
    "not-host": ("That player is not the host.", "Use the address on the host's screen."),
    "busy": ("Too many are waiting at this table.", "Try again in a moment."),
    "version": ("The table speaks another protocol version.", _SAME_VERSION),
    "fault": ("The other side could not accept what we sent.", _SAME_VERSION),
}


class LinkError(Exception):
    """`cause` is a short stable word for programs. `problem` and `advice` are for people."""

    def __init__(self, cause: str, problem: str, advice: str = "") -> None:
        super().__init__(cause, problem, advice)
        self.cause = cause
        self.problem = problem
        self.advice = advice

    def __str__(self) -> str:
        return f"{self.problem} {self.advice}".rstrip()


class Goodbye(LinkError):
    """The other side ended the link, and said why."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, *GOODBYES.get(reason, ("The other side ended the link.", "")))


class Broken(LinkError):
    def __init__(self) -> None:
        super().__init__("broken", "The connection was lost.", "Check the network and try again.")
