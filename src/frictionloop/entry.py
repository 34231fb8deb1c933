"""The `fl` program. It imports nothing until it knows the command, because some commands must start at once."""


def main() -> None:
    from frictionloop.cli.main import run

    run()
