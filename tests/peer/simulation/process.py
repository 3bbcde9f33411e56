"""One run of the program on a machine. It can die at any step of writing or sending."""

import trio

STEPS = (
    *("append", "half appended", "sync", "synced", "replace", "replaced", "delete", "deleted"),
    *("save", "saved", "send", "half sent", "sent"),
)


class Crash(BaseException):
    """Unwinds a dead process, whose every further step raises it again and does nothing."""


class Process:
    def __init__(self, at_step=lambda step: None):
        self._at_step = at_step
        self.scope = trio.CancelScope()
        self.dead = False
        self.sockets = []

    def step(self, name):
        assert name in STEPS
        if not self.dead:
            self._at_step(name)
        self.check_alive()

    def check_alive(self):
        if self.dead:
            raise Crash

    def end(self, silently=False):
        """The system closes a killed process's sockets. After a power cut nobody does."""
        self.dead = True
        self.scope.cancel()
        for socket in list(self.sockets):
            socket.drop(silently)
