"""The `casino` command. Modules here import only click until a command runs."""

from typing import Any

import click

from casino_p2p import __version__
from casino_p2p.cli import (
    arena_command,
    conformance_command,
    doctor_command,
    game_commands,
    options,
    rules_commands,
    saved_commands,
    setup_commands,
    standings_command,
    study_commands,
)
from casino_p2p.cli.errors import output_checked, reported


class Casino(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # as a newcomer needs them, not by the alphabet

    def invoke(self, ctx: click.Context) -> Any:
        with reported():
            return super().invoke(ctx)


@click.group(
    cls=Casino,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        game_commands.play,
        game_commands.host,
        game_commands.join,
        game_commands.resume,
        game_commands.watch,
        study_commands.tutorial,
        rules_commands.rules,
        rules_commands.moves,
        saved_commands.games,
        standings_command.standings,
        study_commands.replay,
        study_commands.review,
        saved_commands.verify,
        arena_command.arena,
        doctor_command.doctor,
        setup_commands.config,
        setup_commands.completion,
        conformance_command.conformance,
    ],
)
@click.version_option(__version__, prog_name="casino", message="%(prog)s %(version)s")
@options.display_flags
@click.pass_context
def casino(ctx: click.Context, /, **look: str | None) -> None:
    """The card game Casino, peer to peer, with no dealer to trust.

    On a terminal, `casino` alone opens a menu.
    """
    # Given before a command, they are its defaults. One that has no use for them ignores them.
    given = {flag: value for flag, value in look.items() if value is not None}
    ctx.default_map = dict.fromkeys(casino.commands, given)
    if ctx.invoked_subcommand is None:
        from casino_p2p.cli.start import start

        start(ctx)


def main() -> None:
    """The program."""
    with output_checked():
        # On Windows click would expand $, ~ and * in every argument, even in a quoted name.
        casino(prog_name="casino", windows_expand_args=False)
