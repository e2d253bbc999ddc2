"""Trains on an endless stream of varied texts, which a teacher can label as they come.

`spacy train` prepares its batches in the one process that also trains, and cannot feed a GPU so.
"""

import hashlib
import time
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import torch
import typer
from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed, load_config, load_model_from_config
from spacy.vocab import Vocab

from ..cli.convert import parser_of
from ..cli.pipelines import load_pipeline
from ..errors import DocreError
from ..formats.corpus import read_corpus
from ..ml import files as saved
from ..ml.shim import NetworkShim
from ..nn.compact import CompactEncoder
from .cases import read_cases
from .plan import COMPONENT
from .pruning import Pruning
from .samples import Sample
from .stream import BatchMaker, Sources, Stream
from .trainer import Trainer

_UNLABELLED = ("blind.spacy", "sentences.spacy")
_REPORTS = 16
_SECONDS_BETWEEN_CHECKPOINTS = 600


def drill(
    start: Annotated[Path, typer.Argument(help="A config, or a pipeline to go on from.")],
    output: Path,
    corpus: Annotated[
        Path,
        typer.Option(
            help="A folder with train.spacy and dev.spacy. A teacher also labels blind.spacy and "
            "sentences.spacy, which have entities and no relations."
        ),
    ],
    steps: Annotated[int, typer.Option(min=1)],
    cases: Annotated[Path | None, typer.Option(help="A folder of everyday cases.")] = None,
    teacher: Annotated[Path | None, typer.Option(help="A pipeline to learn from.")] = None,
    heads: Annotated[int | None, typer.Option(help="Prune to this many heads in all.")] = None,
    units: Annotated[int | None, typer.Option(help="And to this many hidden units.")] = None,
    graph: Annotated[bool, typer.Option(help="Keep the config's graph layer.")] = True,
    chained: Annotated[
        float, typer.Option(min=0, max=0.9, help="The share of cases that share entities.")
    ] = 0,
    only_scorer: Annotated[bool, typer.Option(help="Leave the other stages as they are.")] = False,
    rate: float = 0.001,
    dropout: float = 0.1,
    batch_tokens: int = 4000,
    accumulate: Annotated[int, typer.Option(help="Batches a step. Small ones suit a CPU.")] = 1,
    parser: str = "en_core_web_sm",
    gpu_id: int = -1,
    workers: Annotated[int, typer.Option(help="Processes that prepare batches.")] = 1,
) -> None:
    """Write the trained pipeline to OUTPUT. Run again after a stop to go on from a checkpoint."""
    train, dev = corpus / "train.spacy", corpus / "dev.spacy"
    unlabelled = [path for name in _UNLABELLED if teacher and (path := corpus / name).exists()]
    arguments = start, corpus, steps, cases, teacher, heads, units, graph, chained, rate
    checkpoint = output / f"checkpoint-{hashlib.sha256(repr(arguments).encode()).hexdigest()[:8]}"
    fix_random_seed(0)
    torch.set_float32_matmul_precision("high" if gpu_id >= 0 else "highest")
    nlp = _pipeline_from(start, train, graph)
    shims = [_shim_of(one) for one in (nlp, *([load_pipeline(str(teacher))] if teacher else []))]
    for shim in shims:
        shim.to_device("cpu" if gpu_id < 0 else "gpu", gpu_id)
        if any(shim.cfg[key] != shims[0].cfg[key] for key in ("labels", "types")):
            raise DocreError(f"{teacher} has other labels than {start}. Train both on one corpus.")
    student = shims[0]
    if teacher:
        # A teacher labels enough text for the embeddings to learn from.
        student.network.encoder.piece_table().requires_grad_()
    if only_scorer:
        for stage in (student.network.encoder, student.network.tagger, student.network.linker):
            stage.requires_grad_(False)
    trainer = Trainer(
        student, shims[1] if teacher else None, _pruning(student, heads, units), steps, rate
    )
    if checkpoint.exists():
        trainer.load(checkpoint)
        typer.echo(f"Going on from step {trainer.done:,} of {steps:,}.")

    held_out = read_samples(dev)
    texts = {sample.text for sample in held_out}
    extra = [one for path in unlabelled for one in read_samples(path) if one.text not in texts]
    written = list(read_cases(cases)) if cases else []
    used = {claim.label for case in written for ways in case.stated for claim in ways}
    if unknown := used - set(student.cfg["labels"]):
        raise DocreError(f"{cases} uses the label {min(unknown)!r}, which {train} lacks.")
    sources = Sources(read_samples(train), written, extra, teacher is not None, chained)
    maker = BatchMaker(parser_of(parser), shims, batch_tokens)
    dev_batches = list(maker.batches(held_out, [False] * len(held_out)))
    stream = Stream(sources, maker, seed=steps + trainer.done)
    loader = torch.utils.data.DataLoader(
        stream,
        None,
        num_workers=workers,
        pin_memory=gpu_id >= 0,
        prefetch_factor=(workers and 12) or None,
    )
    output.mkdir(parents=True, exist_ok=True)
    student.network.train().set_dropout(dropout)
    batches = iter(loader)
    _run(trainer, iter(lambda: list(islice(batches, accumulate)), []), dev_batches, checkpoint)

    if trainer.pruning is not None:
        student.cfg["encoder"]["sizes"] = trainer.pruning.cut()
    student.start(student.cfg, student.to_files()[saved.TOKENIZER], trainer.result)
    nlp.to_disk(output)
    checkpoint.unlink(missing_ok=True)
    typer.echo(f"Wrote {output}.")


def _run(trainer: Trainer, batches: Any, dev_batches: list[Any], checkpoint: Path) -> None:
    began = last_saved = time.monotonic()
    losses = []
    while trainer.done < trainer.steps:
        losses.append(trainer.step(next(batches)))
        if trainer.done % max(trainer.steps // _REPORTS, 1) == 0 or trainer.done == trainer.steps:
            loss, f1 = float(torch.stack(losses).mean()), 100 * trainer.best_f1(dev_batches)
            seconds = time.monotonic() - began
            typer.echo(
                f"step {trainer.done:6}  loss {loss:8.1f}  dev F1 {f1:4.1f}  {seconds:5.0f} s"
            )
            losses.clear()
        if time.monotonic() - last_saved > _SECONDS_BETWEEN_CHECKPOINTS:
            trainer.save(checkpoint)
            last_saved = time.monotonic()


def read_samples(path: Path) -> list[Sample]:
    docs = read_corpus(path, Vocab())
    return [
        Sample.of_doc(doc, not doc.user_data.get("guessed")) for doc in docs if doc.text.strip()
    ]


def _pipeline_from(start: Path, train: Path, graph: bool) -> Language:
    if start.is_dir():
        return load_pipeline(str(start))
    config = load_config(start)
    if not graph:
        del config["components"][COMPONENT]["model"]["graph"]
    nlp = load_model_from_config(config, auto_fill=True)
    docs = read_corpus(train, nlp.vocab)
    nlp.get_pipe(COMPONENT).initialize(lambda: (Example(doc, doc) for doc in docs))  # type: ignore[attr-defined]
    return nlp


def _shim_of(nlp: Language) -> NetworkShim:
    return nlp.get_pipe(COMPONENT).shim  # type: ignore[attr-defined]


def _pruning(shim: NetworkShim, heads: int | None, units: int | None) -> Pruning | None:
    if heads is None and units is None:
        return None
    if heads is None or units is None or type(shim.network.encoder) is not CompactEncoder:
        raise DocreError("Pruning needs --heads, --units, and a CompactEncoder in the config.")
    return Pruning(shim.network.encoder, heads, units)
