"""The `fl` program. It imports nothing until it knows the command, because some commands must start at once."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["plant"] and sys.argv[2:] not in (["--help"], ["-h"]):
        import os

        from frictionloop.trail.plant import plant_from_arguments

        plant_from_arguments(sys.argv[2:])
        os._exit(0)  # nothing is buffered, and an orderly shutdown takes longer than the work did

    if sys.argv[1:2] == ["hook"]:
        from frictionloop.live.entry import repair_and_run

        repair_and_run(sys.argv[2:])

    import atexit
    import gc

    # Importing and reading make many objects and few cycles, and at the end nothing is worth collecting.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)

    from frictionloop.cli.main import run

    run()
