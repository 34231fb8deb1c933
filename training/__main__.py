"""`python -m training CORPUS`: rebuild the shipped weights."""

import json
from pathlib import Path

import click

from frictionloop.files import write_atomically
from frictionloop.kernel.scoring import WEIGHTS, Judgement
from training.examples import read_corpus
from training.figures import describe
from training.train import train


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), default=WEIGHTS, help="Write the weights here."
)
@click.option("--without-dev", is_flag=True, help="Train on train.jsonl alone.")
@click.option("--judgements", type=click.Path(path_type=Path), help="Write each turn's out-of-fold judgement here.")
def main(corpus: Path, output: Path, without_dev: bool, judgements: Path | None) -> None:
    """Train the detector on CORPUS, a folder that holds train.jsonl and dev.jsonl."""
    real = read_corpus(corpus / "train.jsonl") + ([] if without_dev else read_corpus(corpus / "dev.jsonl"))
    trained = train(real)
    unseen = trained.unseen(reply=True)
    write_atomically(output, trained.weights)
    click.echo(f"Wrote {output} ({len(trained.weights):,} bytes).")
    click.echo(f"Cross-validated by owner, with the reply:\n{describe(*unseen)}")
    click.echo(f"Without the reply:\n{describe(*trained.unseen(reply=False))}")
    if judgements:
        with judgements.open("w", encoding="utf-8") as file:
            for example, judgement in zip(*unseen, strict=True):
                fields = {name: getattr(judgement, name) for name in Judgement.__slots__ if name != "signals"}
                print(json.dumps({"id": example.id} | fields), file=file)


if __name__ == "__main__":
    main()
