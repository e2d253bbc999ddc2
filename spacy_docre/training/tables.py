"""Trains and scores the models of tables 3 to 7 of Wu and Kong (2021), with equal budgets."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

import srsly
import typer
from spacy.cli.train import train
from spacy.util import load_config
from spacy.vocab import Vocab

from ..cli.convert import convert
from ..cli.pipelines import relation_pipeline
from ..errors import DocreError
from ..features.graph import EDGE_TYPES
from ..formats.corpus import read_corpus, write_corpus
from ..scoring.predictions import predict_examples
from ..scoring.tuning import tune
from .plan import COMPONENT, plan
from .prepare import DOCRED_TRAIN, plain_or_zipped

_TEST_SHARE, _DEV_SHARE = 300 / 3053, 100 / 3053
_DEPENDENCIES = ("dependency", "reverse_dependency")


class Row(NamedTuple):
    tables: str
    paper_f1: float
    graph: dict[str, Any] | None = None
    bert: bool = False


def _gcn(layers: int = 1, without: tuple[str, ...] = ()) -> dict[str, Any]:
    edges = [name for name in EDGE_TYPES if name not in without]
    return {"@architectures": "spacy_docre.GCN.v1", "layers": layers, "edges": edges}


def _multi_gcn(heads: int = 2) -> dict[str, Any]:
    return {"@architectures": "spacy_docre.MultiGCN.v1", "heads": heads}


ROWS = {
    "bilstm": Row("3, 5", 50.35),
    "gcn": Row("3, 4, 5", 51.27, _gcn()),
    "multi-gcn": Row("5, 7", 52.38, _multi_gcn()),
    "gcn-2-layers": Row("3", 46.05, _gcn(2)),
    "gcn-3-layers": Row("3", 51.73, _gcn(3)),
    "gcn-4-layers": Row("3", 50.96, _gcn(4)),
    "gcn-no-dependency": Row("4", 51.40, _gcn(without=_DEPENDENCIES)),
    "gcn-no-coreference": Row("4", 50.45, _gcn(without=("coreference",))),
    "gcn-no-adjacent": Row("4", 50.98, _gcn(without=("adjacent_sentence",))),
    "multi-gcn-1-head": Row("7", 51.25, _multi_gcn(1)),
    "multi-gcn-4-heads": Row("7", 51.43, _multi_gcn(4)),
    "bert": Row("6", 55.39, bert=True),
    "bert-gcn": Row("6", 55.07, _gcn(), bert=True),
    "bert-multi-gcn": Row("6", 55.24, _multi_gcn(), bert=True),
    "bert-gcn-no-dependency": Row("6", 55.43, _gcn(without=_DEPENDENCIES), bert=True),
}


def tables(
    data: Annotated[Path, typer.Argument(help="The folder that holds docred/.")],
    output: Path,
    config: Annotated[Path, typer.Option()],
    rows: Annotated[str, typer.Option(help="Names joined by commas, or all.")] = "all",
    passes: float = 12,
    steps: Annotated[int, typer.Option(help="If not 0, overrules --passes.")] = 0,
    bert: str = "google-bert/bert-base-uncased",
    parser: str = "en_core_web_sm",
    gpu_id: int = -1,
) -> None:
    """Each row's config and model go in a folder of OUTPUT. A finished row is not run again."""
    names = list(ROWS) if rows == "all" else rows.split(",")
    if unknown := [name for name in names if name not in ROWS]:
        raise DocreError(f"No row is named {unknown[0]!r}. Use: {', '.join(ROWS)}.")
    if not (output / "test.spacy").exists():
        _split(plain_or_zipped(data / DOCRED_TRAIN), output, parser)
    lines = ["| Model | Tables | F1 | The paper's |", "|---|---|---|---|"]
    for name in names:
        _write_config(config, ROWS[name], bert, output / f"{name}.cfg")
        f1 = 100 * _run(output, name, passes, steps, gpu_id)
        lines.append(f"| {name} | {ROWS[name].tables} | {f1:.2f} | {ROWS[name].paper_f1:.2f} |")
    typer.echo("\n".join(lines))


def _split(source: Path, output: Path, parser: str) -> None:
    """The last 300 documents are scored. The 100 before them choose the threshold."""
    convert(source, output / "all.spacy", parser=parser)
    docs = read_corpus(output / "all.spacy", Vocab())
    test = len(docs) - max(round(_TEST_SHARE * len(docs)), 1)
    dev = test - max(round(_DEV_SHARE * len(docs)), 1)
    for name, part in {"train": docs[:dev], "dev": docs[dev:test], "test": docs[test:]}.items():
        write_corpus(output / f"{name}.spacy", part)


def _write_config(base: Path, row: Row, bert: str, path: Path) -> None:
    config = load_config(base)
    model = config["components"][COMPONENT]["model"]
    shared = {key: value for key, value in model.pop("graph").items() if key != "heads"}
    if row.graph is not None:
        model["graph"] = shared | row.graph
    # In the paper, coreference edges take the place of coreference embeddings.
    model["encoder"]["coreference"] = row.graph is None
    if row.bert:
        encoder = {"name": bert, "learn_rate_scale": 0.025}
        model["encoder"] = {"@architectures": "spacy_docre.TransformerEncoder.v1", **encoder}
    config.to_disk(path, interpolate=False)


def _run(output: Path, name: str, passes: float, steps: int, gpu_id: int) -> float:
    folder = output / name
    corpora = output / "train.spacy", output / "dev.spacy"
    plan(output / f"{name}.cfg", folder, *corpora, passes, steps)
    if not (folder / "scores.json").exists():
        train(folder / "run.cfg", folder, use_gpu=gpu_id)
        nlp, component = relation_pipeline(str(folder / "model-last"))
        dev, test = (read_corpus(output / f"{part}.spacy", nlp.vocab) for part in ("dev", "test"))
        tune(nlp, component, dev)
        scores = component.score(predict_examples(nlp, component, test, given_entities=True))
        srsly.write_json(folder / "scores.json", scores)
    return float(srsly.read_json(folder / "scores.json")["rel_f"])
