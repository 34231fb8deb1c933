"""How small is the pack, and how much of what matters does it hold?

    python -m benchmarks.pack CORPUS [--history FOLDER] [--weights FILE]

The detector that chooses the turns has not seen dev.jsonl: unless --weights gives one, it is trained on train.jsonl.
"""

import json
import os
import runpy
import subprocess
import tarfile
import tempfile
from pathlib import Path

import click

from frictionloop.hosts.protocol import Bookmark, readers
from frictionloop.kernel.scoring import WEIGHTS
from frictionloop.llm.grouping import Outgoing
from frictionloop.model import Reply, Turn
from frictionloop.projects import Place, known_projects
from frictionloop.store import Store
from training.evaluate import program_with
from training.examples import read_corpus
from training.train import train

EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)


@click.command()
@click.argument("corpus", type=EXISTING)
@click.option("--history", type=EXISTING, help="history.tar.xz's projects folder, if it is unpacked already.")
@click.option("--weights", type=EXISTING)
def main(corpus: Path, history: Path | None, weights: Path | None) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        held_out = weights.read_bytes() if weights else train(read_corpus(corpus / "train.jsonl")).weights
        program = program_with({Path(WEIGHTS): held_out}, scratch)
        if not history:
            with tarfile.open(corpus / "history.tar.xz") as archive:
                archive.extractall(scratch, filter="data")
            history = scratch / "projects"
        report_size(program, history, scratch / "size")
        report_coverage(program, corpus, scratch / "coverage")


def report_size(program: Path, history: Path, home: Path) -> None:
    with scanned(program, history, home) as store:
        everything = outgoing(store)
        size, calls = sum(each.size() for each in everything), sum(len(each.batches) for each in everything)
    text = conversation_bytes(history)
    click.echo(f"typed and assistant text  {text:>10,} bytes")
    click.echo(
        f"pack, with instructions   {size:>10,} bytes, {sum(e.items for e in everything):,} items, {calls} calls"
    )
    click.echo(f"ratio                     1 to {text / size:.1f} (target: 1 to 25)")


def report_coverage(program: Path, corpus: Path, home: Path) -> None:
    turns = [json.loads(line) for line in (corpus / "dev.jsonl").read_bytes().splitlines()]
    runpy.run_path(str(corpus / "score.py"))["write_history"](turns, home / "history")
    with scanned(program, home / "history", home) as store:
        packed = {item.event.turn_id for each in outgoing(store) for batch in each.batches for item in batch}
    for name, some in (("turns", turns), ("durable turns", [turn for turn in turns if turn["theme"]])):
        held = sum(turn["id"] in packed for turn in some)
        click.echo(f"dev's {name:<20}{held / len(some):>10.1%} in the pack ({held:,} of {len(some):,})")


def scanned(program: Path, history: Path, home: Path) -> Store:
    home.mkdir(exist_ok=True)
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "USERPROFILE": str(home)}
    subprocess.run([program, "scan", history], env=environment, check=True, stdout=subprocess.DEVNULL)
    return Store(home / ".frictionloop")


def outgoing(store: Store) -> list[Outgoing]:
    return [Outgoing(store, Place(project, project)) for project in known_projects(store)]


def conversation_bytes(history: Path) -> int:
    """What people typed and what agents wrote to them, each message once. Subagents' talk is not counted."""
    reader = readers()["claude-code"]
    sizes = {
        (step.id, type(step)): len(step.text.encode("utf-8", "replace"))
        for path in reader.find(history)
        for conversation in reader.read(path, Bookmark())
        if not conversation.subagent
        for step in conversation.steps
        if isinstance(step, Turn | Reply)
    }
    return sum(sizes.values())


if __name__ == "__main__":
    main()
