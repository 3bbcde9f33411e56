"""Why a link could not be made or kept. Each message names the cause and the next step."""

#: What the reason in a `goodbye` frame means to whoever gets it.
GOODBYES = {
    "left": "The other side closed the table. Ask the host to open it again.",
    "full": "The table is full. Ask the host for a table with more seats.",
    "started": "The table is full: its game has started. Ask the host for a new table.",
    "moved-on": "The others have carried on without you. Join their next table.",
    "removed": "The host removed you from the table.",
    "code": "That is not the table's code. Ask the host to read it out again.",
    "no-watchers": "This table takes no watchers. Its host can allow them with --watchers.",
    "watchers-full": "The table has its 16 watchers already. Try again later.",
    "not-host": "That player is not the host. Use the address on the host's screen.",
    "busy": "Too many are waiting at this table. Try again in a moment.",
    "version": "The table speaks another protocol version. Install the same casino on both sides.",
    "fault": "The other side could not accept what we sent. Install the same casino on both sides.",
}


class LinkError(Exception):
    """`cause` is a short stable word for programs; the message is for people."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(cause, message)
        self.cause = cause
        self.message = message

    def __str__(self) -> str:
        return self.message


class Goodbye(LinkError):
    """The other side ended the link, and said why."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, GOODBYES.get(reason, "The other side ended the link."))


class Broken(LinkError):
    def __init__(self) -> None:
        super().__init__("broken", "The connection was lost. Check the network and try again.")
