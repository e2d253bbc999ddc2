"""The four stages as one module."""

from typing import Any

from torch import nn

from .encoder import TransformerEncoder, build_transformer
from .graph import GraphBlock
from .linker import MentionLinker
from .pairs import PairScorer
from .tagger import SpanTagger

STAGES = ("encoder", "tagger", "linker", "scorer")


class Network(nn.Module):
    """Holds the stages. Each is called by itself, since decoding happens between them.

    settings: The model's saved settings.
    pretrained: The Hugging Face model whose weights the encoder starts from, if any.
    """

    def __init__(self, settings: dict[str, Any], pretrained: str | None = None) -> None:
        super().__init__()
        encoder = settings["encoder"]
        transformer = build_transformer(encoder["config"], pretrained)
        self.encoder = TransformerEncoder(transformer, encoder["mask_id"], encoder["mask_rate"])
        width = self.encoder.width
        n_labels, n_types = len(settings["labels"]), len(settings["types"])
        self.tagger = SpanTagger(width, n_types, **settings["tagger"])
        self.linker = MentionLinker(width, **settings["linker"])
        graph = GraphBlock(width, **settings["graph"]) if settings["graph"] else None
        self.scorer = PairScorer(width, n_labels, n_types, graph, **settings["scorer"])

    def set_dropout(self, rate: float) -> None:
        for stage in (self.tagger, self.linker, self.scorer):
            stage.dropout.p = rate
