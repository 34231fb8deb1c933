"""`python -m training CORPUS`: rebuild the shipped weights."""

import json
from pathlib import Path

import click
from msgspec import msgpack

from frictionloop.files import write_atomically
from frictionloop.kernel.scoring import WEIGHTS, Judgement
from frictionloop.themes.knowledge import KNOWLEDGE
from training.examples import read_corpus
from training.figures import describe, describe_themes
from training.themes import judged_unseen, learn
from training.train import train


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the weights here, and the grouping's knowledge beside them, instead of into the package.",
)
@click.option("--without-dev", is_flag=True, help="Train on train.jsonl alone.")
@click.option("--judgements", type=click.Path(path_type=Path), help="Write each turn's out-of-fold judgement here.")
def main(corpus: Path, output: Path | None, without_dev: bool, judgements: Path | None) -> None:
    """Train the detector and the grouping on CORPUS, a folder that holds train.jsonl and dev.jsonl."""
    real = read_corpus(corpus / "train.jsonl") + ([] if without_dev else read_corpus(corpus / "dev.jsonl"))
    trained = train(real)
    unseen = trained.unseen(reply=True)
    paths = (output, output.with_suffix(".knowledge")) if output else (Path(WEIGHTS), KNOWLEDGE)
    for path, content in zip(paths, (trained.weights, msgpack.encode(learn(judged_unseen(trained)))), strict=True):
        write_atomically(path, content)
        click.echo(f"Wrote {path} ({len(content):,} bytes).")
    click.echo(f"Cross-validated by owner, with the reply:\n{describe(*unseen)}")
    click.echo(f"Without the reply:\n{describe(*trained.unseen(reply=False))}")
    click.echo(f"Themes:\n{describe_themes(trained)}")
    if judgements:
        with judgements.open("w", encoding="utf-8") as file:
            for example, judgement in zip(*unseen, strict=True):
                fields = {name: getattr(judgement, name) for name in Judgement.__slots__ if name != "signals"}
                print(json.dumps({"id": example.id} | fields), file=file)


if __name__ == "__main__":
    main()
