"""`spacy-docre compile`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import DocreError
from ..formats.corpus import read_gold_corpus
from ..scoring.attempts import find_component
from ..scoring.tuning import tune
from .pipelines import load_pipeline


def compile_command(
    model: Annotated[str, typer.Argument(help="A trained pipeline's folder or name.")],
    output: Annotated[Path, typer.Argument(help="The folder for the compiled pipeline.")],
    dev: Annotated[Path | None, typer.Option(help="A corpus to tune the scores on.")] = None,
    half: Annotated[bool, typer.Option(help="Store the PyTorch weights as fp16.")] = False,
) -> None:
    """Give a trained pipeline the fast int8 path for CPUs."""
    from ..ml.export import compile_network

    nlp = load_pipeline(model)
    component = find_component(nlp, "doc_relations")
    if component is None:
        raise DocreError(f"{model} has no doc_relations component. Give a pipeline that has one.")
    references = None if dev is None else read_gold_corpus(dev, nlp.vocab)
    compile_network(component.shim, half=half)
    if references is not None:
        for source, threshold in tune(nlp, component, references).items():
            typer.echo(f"Best threshold on {dev}, with {source} mentions: {threshold}")
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    typer.echo(f"Wrote the compiled pipeline to {output}.")
