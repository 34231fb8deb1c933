"""`python -m training.evaluate CORPUS`: score `fl` on dev.jsonl with a model that has not seen it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from msgspec import msgpack

import frictionloop
from frictionloop.kernel.scoring import WEIGHTS, Model
from frictionloop.themes.knowledge import KNOWLEDGE
from training.examples import read_corpus
from training.figures import describe
from training.themes import judged_unseen, learn
from training.train import train


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
def main(corpus: Path) -> None:
    """Train on CORPUS/train.jsonl alone, then run CORPUS/score.py on dev.jsonl. The shipped weights are left alone."""
    trained = train(read_corpus(corpus / "train.jsonl"))
    learned = {Path(WEIGHTS): trained.weights, KNOWLEDGE: msgpack.encode(learn(judged_unseen(trained)))}
    dev, model = read_corpus(corpus / "dev.jsonl"), Model(trained.weights)
    click.echo(f"dev, with the reply:\n{describe(dev, [model.decide(model.estimate(*turn.turn)) for turn in dev])}")
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"FL": str(program_with(learned, Path(scratch)))}
        for task in ("detect", "live", "themes"):
            click.echo(f"score.py {task}:")
            command = [sys.executable, corpus / "score.py", task, corpus / "dev.jsonl"]
            if failure := subprocess.run(command, env=environment).returncode:
                sys.exit(failure)


def program_with(learned: dict[Path, bytes], folder: Path) -> Path:
    """An `fl` in the folder that runs a copy of the package with these files. score.py passes on no environment."""
    package = Path(frictionloop.__file__).parent
    copy = shutil.copytree(package, folder / package.name)
    for path, content in learned.items():
        (copy / path.resolve().relative_to(package.resolve())).write_bytes(content)
    if sys.platform == "win32":
        program, script = folder / "fl.cmd", f'@set "PYTHONPATH={folder}"\n@"{sys.executable}" -m frictionloop %*\n'
    else:
        program, script = (
            folder / "fl",
            f'#!/bin/sh\nPYTHONPATH="{folder}" exec "{sys.executable}" -m frictionloop "$@"\n',
        )
    program.write_text(script, encoding="utf-8")
    program.chmod(0o755)
    return program


if __name__ == "__main__":
    main()
