"""Compiles the network to int8 ONNX."""

import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import DocreError
from ..features.antecedents import find_candidates
from ..features.arrays import Inputs
from ..features.mentions import Mentions
from ..features.names import Names
from ..features.words import Words
from . import files as saved
from .encoding import encoder_windows, scorer_passages
from .fused_operators import fused_operators
from .queries import Query
from .shim import NetworkShim, weight_files

# The axes of each input whose size varies. Inputs that share a name agree in that size.
_AXES = {
    "pieces": ["pieces"],
    "shapes": ["pieces"],
    "first_pieces": ["words"],
    "last_pieces": ["words"],
    "word_types": ["words"],
    "word_entities": ["words"],
    "vectors": ["words"],
    "words": ["words"],
    "mention_words": ["mentions"],
    "pairs": ["pairs"],
    "likeness": ["pairs"],
    "distances": ["pairs"],
    "types": ["entities"],
    "edges": ["edges"],
    "cues": ["cues"],
    "members": ["entities", "mentions"],
    "word_distances": ["mentions", "words"],
    "entity_classes": ["entities"],
    "nearest": ["entities", "entities"],
    "gaps": ["entities", "entities"],
    "pair_classes": ["entities", "entities"],
    "sentence_words": ["sentences", "words"],
    "entity_sentences": ["entities", "sentences"],
}


def compile_network(shim: NetworkShim, *, half: bool) -> None:
    """Add the compiled stages to the shim. With `half`, its own weights become fp16."""
    try:
        import onnxscript  # noqa: F401
    except ImportError as error:
        raise DocreError("Compiling needs more packages: pip install onnx onnxscript.") from error
    shim.to_device("cpu", 0)
    if half:
        shim.from_files(shim.to_files() | weight_files(shim.network, torch.float16))
    files = shim.to_files()
    with _quiet(), fused_operators(shim.network.encoder), tempfile.TemporaryDirectory() as folder:
        for stage, inputs in _sample_inputs(shim).items():
            path = Path(folder) / saved.COMPILED[stage]
            graph = _export(_ForInference(shim.network, stage), inputs)
            _save(graph, path, ["MatMul", "Gather"] if stage == "encoder" else ["MatMul"])
            files[path.name] = path.read_bytes()
    shim.from_files(files)


def _sample_inputs(shim: NetworkShim) -> dict[str, Inputs]:
    """Inputs to trace with. No varying size may be 0 or 1, which the exporter takes as fixed."""
    doc = Doc(Vocab(), words=["a", "b", "c", "d", "e", "f", "."] * 3)
    words = Words.from_doc(doc)
    mentions = Mentions(np.arange(7) * 3, np.arange(7) * 3 + 1, np.arange(7) % 5)
    names = Names(words, mentions)
    vectors = {"words": np.zeros((len(words), shim.network.encoder.width), dtype=np.float32)}
    given = shim.cfg["encoder"]["kind"] == "tok2vec"
    query = Query(doc, None, vectors=vectors["words"] if given else None)
    return {
        "encoder": encoder_windows(shim, query, words, None)[0].inputs,
        "tagger": vectors,
        "linker": vectors | next(find_candidates(words, mentions, names)).inputs,
        "scorer": vectors
        | next(scorer_passages(shim.cfg, words, mentions, names, np.zeros(5, np.int64))).inputs,
    }


class _ForInference(torch.nn.Module):
    """Leaves out the scorer's later outputs, which only training reads."""

    def __init__(self, network: torch.nn.Module, stage: str) -> None:
        super().__init__()
        self.name, self.stage = stage, getattr(network, stage)

    def forward(self, inputs: dict[str, torch.Tensor]) -> Any:
        outputs = self.stage(**inputs)
        return outputs[:2] if self.name == "scorer" else outputs


def _export(stage: torch.nn.Module, inputs: Inputs) -> Any:
    program = torch.onnx.export(
        stage.eval(),
        kwargs={"inputs": {name: torch.as_tensor(value) for name, value in inputs.items()}},
        dynamic_shapes={"inputs": {name: dict(enumerate(_AXES[name])) for name in inputs}},
        input_names=list(inputs),
        verbose=False,
    )
    assert program is not None
    graph = program.model_proto
    # The exporter notes source paths and stack traces, which have no place in a shipped file.
    for part in (graph.graph, *graph.graph.node, *graph.graph.value_info, *graph.graph.input):
        part.ClearField("metadata_props")
    return graph


def _save(graph: Any, path: Path, quantized: list[str]) -> None:
    from onnx import TensorProto
    from onnxruntime.quantization import quantize_dynamic

    graph.graph.ClearField("value_info")
    # 7-bit weights: with 8, sums overflow on x86 processors that lack VNNI.
    quantize_dynamic(
        graph,
        path,
        quantized,
        per_channel=True,
        reduce_range=True,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantiser warn at length of things that users cannot change."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
