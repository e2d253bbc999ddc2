"""The architectures that configs name.

The parts give plain settings, not layers. A saved model carries them, so it loads the same
whatever model the release that opens it has as its default.
"""

from importlib import resources
from pathlib import Path
from typing import Any

from thinc.api import Model

from ..errors import DocreError
from ..features.graph import EDGE_TYPES
from ..features.mentions import MAX_MENTION_LENGTH
from . import files as saved
from .model import wrap
from .shim import NetworkShim

Settings = dict[str, Any]

_BUNDLED = ("en_docred",)
_MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def build_bundled_model(name: str = "en_docred") -> Model:
    """A trained model that ships with the package."""
    if name not in _BUNDLED:
        raise DocreError(f"No bundled model is named {name!r}. Use one of: {', '.join(_BUNDLED)}.")
    folder = Path(str(resources.files("spacy_docre.pretrained"))) / name
    return wrap(NetworkShim.of_files(saved.read_folder(folder)))


def build_relation_model(
    encoder: dict[str, Any],
    graph: dict[str, Any] | None = None,
    classifier: dict[str, Any] | None = None,
    mention_width: int = 96,
    max_mention_length: int = MAX_MENTION_LENGTH,
    learn_mentions: bool = True,
    max_sentence_gap: int | None = None,
    mixed_precision: bool = True,
) -> Model:
    """An untrained one-pass model.

    encoder: Gives the word vectors that all stages share.
    graph: A graph layer, or None for none.
    classifier: Scores pairs of entities. None takes the pair classifier's defaults.
    mention_width: The hidden size of the mention tagger and the linker.
    max_mention_length: The most words that a mention found by the model can have.
    learn_mentions: False trains faster, for a model that will always be given its entities.
    max_sentence_gap: Relate only entities that are named at most this many sentences apart.
    mixed_precision: Train the encoder in bfloat16, on a GPU that has it.
    """
    encoder = dict(encoder)
    tok2vec = encoder.pop("tok2vec", None)
    settings: Settings = {
        "format": saved.FORMAT_VERSION,
        "lang": None,
        "labels": [],
        "undirected": [],
        "types": [],
        "tuning": saved.untuned(),
        "steps": 0,
        "learn_mentions": learn_mentions,
        "max_sentence_gap": max_sentence_gap,
        "mixed_precision": mixed_precision,
        "encoder": encoder,
        "tagger": {"width": mention_width, "max_length": max_mention_length},
        "linker": {"width": mention_width},
        "graph": graph,
        "scorer": classifier or pair_classifier(),
    }
    return wrap(NetworkShim(settings), tok2vec)


def transformer_encoder(
    name: str = _MINILM,
    window: int = 512,
    mask_rate: float = 0.08,
    learn_rate_scale: float = 0.15,
    dropout: bool = False,
) -> Settings:
    """A BERT-like encoder from Hugging Face.

    name: A model name or a folder. It is read once, when training starts.
    window: The most pieces in one pass. Longer texts are read in overlapping windows.
    mask_rate: The share of pieces hidden in training.
    learn_rate_scale: The encoder's learning rate, as a share of the optimiser's.
    dropout: Use the encoder's own dropout, which is slow on a CPU.
    """
    rest = {"learn_rate_scale": learn_rate_scale, "dropout": dropout}
    return _piece_encoder("transformer", name, window, mask_rate) | rest


def compact_encoder(
    name: str = _MINILM, window: int = 512, mask_rate: float = 0.08, learn_rate_scale: float = 0.15
) -> Settings:
    """A BERT from Hugging Face, in a form whose heads and units can be pruned."""
    return _piece_encoder("compact", name, window, mask_rate) | {
        "learn_rate_scale": learn_rate_scale
    }


def entity_encoder(
    name: str = _MINILM, window: int = 512, mask_rate: float = 0.08, learn_rate_scale: float = 0.15
) -> Settings:
    """A BERT from Hugging Face that is told each word's entity and its type."""
    return compact_encoder(name, window, mask_rate, learn_rate_scale) | {"kind": "entity"}


def bilstm_encoder(
    embeddings: str = _MINILM,
    width: int = 128,
    coreference: bool = True,
    window: int = 512,
    mask_rate: float = 0.08,
) -> Settings:
    """A BiLSTM over word, entity type and coreference embeddings.

    embeddings: The Hugging Face model whose table of pieces gives the word embeddings.
    coreference: Tell the encoder which words name the same entity.
    """
    rest = {"width": width, "coreference": coreference}
    return _piece_encoder("bilstm", embeddings, window, mask_rate) | rest


def tok2vec_encoder(tok2vec: Model, width: int) -> Settings:
    """Any spaCy layer that gives each token a vector of this width, such as a listener."""
    return {"kind": "tok2vec", "tok2vec": tok2vec, "width": width}


def _piece_encoder(kind: str, name: str, window: int, mask_rate: float) -> Settings:
    if window < 64:
        raise DocreError(f"window must be at least 64 pieces, not {window}.")
    return {"kind": kind, "name": name, "window": window, "mask_rate": mask_rate}


def gcn(
    width: int = 64,
    layers: int = 1,
    edges: list[str] | None = None,
    type_dropout: float = 0.1,
    residual: bool = True,
) -> Settings:
    """Graph convolution over the word graph.

    edges: The types of edge to use. None uses all.
    type_dropout: How often training drops each edge type from a document.
    residual: Add the layer's output to the word vectors. False replaces them, as the paper does.
    """
    if width <= 0 or layers <= 0:
        raise DocreError(f"The graph's width ({width}) and layers ({layers}) must be at least 1.")
    return _graph("gcn", width, layers, edges, type_dropout, residual)


def multi_gcn(
    width: int = 64,
    heads: int = 2,
    edges: list[str] | None = None,
    type_dropout: float = 0.1,
    residual: bool = True,
) -> Settings:
    """Graph attention convolution over the word graph. Other settings are as for `gcn`."""
    if heads <= 0 or width <= 0 or width % heads:
        raise DocreError(f"The graph's width ({width}) must be a multiple of its heads ({heads}).")
    return _graph("multi_gcn", width, heads, edges, type_dropout, residual)


def _graph(
    kind: str, width: int, size: int, edges: list[str] | None, type_dropout: float, residual: bool
) -> Settings:
    if unknown := set(edges or ()) - set(EDGE_TYPES):
        raise DocreError(f"No edge type is named {min(unknown)!r}. Use: {', '.join(EDGE_TYPES)}.")
    return {
        "kind": kind,
        "width": width,
        "size": size,
        "edge_types": [i for i, name in enumerate(EDGE_TYPES) if edges is None or name in edges],
        "type_dropout": type_dropout,
        "residual": residual,
    }


def pair_classifier(
    width: int = 192,
    depth: int = 3,
    context_heads: int = 4,
    type_dropout: float = 0.1,
    prominence: bool = False,
    cue_buckets: int = 0,
) -> Settings:
    """Gives each pair a vector, and lets pairs update each other.

    width: The size of a pair's vector. A multiple of 3.
    depth: How many layers let pairs update each other. Each can add a step to a chain.
    context_heads: How many heads read the words that both entities attend to.
    type_dropout: How often training hides an entity's type, to prepare for unknown types.
    prominence: Also read how often and where each entity is named, against others of its type.
    cue_buckets: If not 0, average with a shallow model that has so many weights a label for words.
    """
    if width <= 0 or width % 3 or context_heads <= 0:
        raise DocreError(
            f"The classifier needs a width that is a multiple of 3, and at least one context "
            f"head, not {width} and {context_heads}."
        )
    if cue_buckets < 0:
        raise DocreError(f"cue_buckets must be 0 or more, not {cue_buckets}.")
    sizes = {"width": width, "depth": depth, "context_heads": context_heads}
    extras = {"prominence": prominence, "cue_buckets": cue_buckets}
    return {"kind": "pairs", **sizes, "type_dropout": type_dropout, **extras}


def bilinear_classifier(width: int = 128, distance_width: int = 20) -> Settings:
    """A bilinear product of the two entities, each joined to an embedding of their distance."""
    return {"kind": "bilinear", "width": width, "distance_width": distance_width}
