"""`fl completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands and options.

    \b
    bash, zsh:  eval "$(fl completion bash)"
    fish:       fl completion fish | source
    """
    click.echo(_SHELLS[shell](context.find_root().command, {}, "fl", "_FL_COMPLETE").source())
