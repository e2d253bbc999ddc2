"""The architectures that configs name.

The parts give plain settings, not layers. A saved model carries them, so it loads the same
whatever model the release that opens it has as its default.
"""

from importlib import resources
from pathlib import Path
from typing import Any

from thinc.api import Model

from ..errors import DocreError
from ..features.mentions import MAX_MENTION_LENGTH
from . import files as saved
from .model import wrap
from .shim import NetworkShim

Settings = dict[str, Any]

_BUNDLED = ("en_docred",)


def build_bundled_model(name: str = "en_docred") -> Model:
    """A trained model that ships with the package."""
    if name not in _BUNDLED:
        raise DocreError(f"No bundled model is named {name!r}. Use one of: {', '.join(_BUNDLED)}.")
    folder = Path(str(resources.files("spacy_docre.pretrained"))) / name
    return wrap(NetworkShim.of_files(saved.read_folder(folder)))


def build_relation_model(
    encoder: dict[str, Any],
    graph: dict[str, Any] | None = None,
    pair_width: int = 192,
    pair_depth: int = 3,
    mention_width: int = 96,
    max_mention_length: int = MAX_MENTION_LENGTH,
    type_dropout: float = 0.1,
) -> Model:
    """An untrained one-pass model.

    encoder: Gives the word vectors that all stages share.
    graph: A graph layer, or None for none.
    pair_width: The size of a pair's vector. A multiple of 12.
    pair_depth: How many layers let pairs update each other. Each can add a step to a chain.
    mention_width: The hidden size of the mention tagger and the linker.
    max_mention_length: The most words that a mention found by the model can have.
    type_dropout: How often training hides an entity's type, to prepare for unknown types.
    """
    if pair_width <= 0 or pair_width % 12:
        raise DocreError(f"pair_width must be a multiple of 12, such as 192, not {pair_width}.")
    settings: Settings = {
        "format": saved.FORMAT_VERSION,
        "lang": None,
        "labels": [],
        "types": [],
        "threshold": 0.5,
        "steps": 0,
        "encoder": encoder,
        "tagger": {"width": mention_width, "max_length": max_mention_length},
        "linker": {"width": mention_width},
        "graph": graph,
        "scorer": {"width": pair_width, "depth": pair_depth, "type_dropout": type_dropout},
    }
    return wrap(NetworkShim(settings))


def transformer_encoder(
    name: str = "sentence-transformers/all-MiniLM-L6-v2",
    window: int = 512,
    mask_rate: float = 0.08,
    learn_rate_scale: float = 0.15,
) -> Settings:
    """A BERT-like encoder from Hugging Face.

    name: A model name or a folder. It is read once, when training starts.
    window: The most pieces in one pass. Longer texts are read in overlapping windows.
    mask_rate: The share of pieces hidden in training.
    learn_rate_scale: The encoder's learning rate, as a share of the optimiser's.
    """
    if window < 64:
        raise DocreError(f"window must be at least 64 pieces, not {window}.")
    return {
        "name": name,
        "window": window,
        "mask_rate": mask_rate,
        "learn_rate_scale": learn_rate_scale,
    }


def multi_gcn(width: int = 64, heads: int = 2, type_dropout: float = 0.1) -> Settings:
    """Graph attention convolution over the word graph.

    width: The layer's size. A multiple of `heads`.
    type_dropout: How often training drops each edge type from a document.
    """
    if heads <= 0 or width <= 0 or width % heads:
        raise DocreError(f"The graph's width ({width}) must be a multiple of its heads ({heads}).")
    return {"width": width, "heads": heads, "type_dropout": type_dropout}
