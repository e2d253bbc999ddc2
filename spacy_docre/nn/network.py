"""The four stages as one module."""

from typing import Any

from torch import nn

from .bilinear import BilinearScorer
from .compact import CompactEncoder
from .encoder import BiLSTMEncoder, GivenVectors, TransformerEncoder, build_transformer
from .entity_encoder import EntityEncoder
from .graph import GCN, GraphBlock, MultiGCN
from .linker import MentionLinker
from .pairs import PairScorer
from .tagger import SpanTagger

STAGES = ("encoder", "tagger", "linker", "scorer")
# The parts of encoders that start from pretrained weights, and so learn more slowly.
_PRETRAINED = tuple(f"encoder.{name}" for name in ("transformer", "layers", "pieces", "positions"))


class Network(nn.Module):
    """Holds the stages. Each is called by itself, since decoding happens between them.

    settings: The model's saved settings.
    pretrained: The Hugging Face model whose weights the encoder starts from, if any.
    """

    def __init__(self, settings: dict[str, Any], pretrained: str | None = None) -> None:
        super().__init__()
        n_labels, n_types = len(settings["labels"]), len(settings["types"])
        self.encoder = _build_encoder(settings["encoder"], n_types, pretrained)
        width = self.encoder.width
        self.tagger = SpanTagger(width, n_types, **settings["tagger"])
        self.linker = MentionLinker(width, **settings["linker"])
        graph = _build_graph(width, **settings["graph"]) if settings["graph"] else None
        scorer = dict(settings["scorer"])
        self.scorer: BilinearScorer | PairScorer
        if scorer.pop("kind") == "bilinear":
            self.scorer = BilinearScorer(width, n_labels, graph, **scorer)
        else:
            self.scorer = PairScorer(width, n_labels, n_types, graph, **scorer)

    def set_dropout(self, rate: float) -> None:
        """A Hugging Face encoder keeps its own rates."""
        for name, module in self.named_modules():
            if isinstance(module, nn.Dropout) and not name.startswith("encoder.transformer"):
                module.p = rate

    def parameter_groups(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        """The parameters that learn: the pretrained ones, and the rest."""
        groups: tuple[list[nn.Parameter], list[nn.Parameter]] = [], []
        for name, value in self.named_parameters():
            if value.requires_grad:
                groups[not name.startswith(_PRETRAINED)].append(value)
        return groups


def _build_encoder(settings: dict[str, Any], n_types: int, pretrained: str | None) -> Any:
    kind = settings["kind"]
    if kind == "tok2vec":
        return GivenVectors(settings["width"])
    config, masking = settings["config"], (settings["mask_id"], settings["mask_rate"])
    if kind == "transformer":
        transformer = build_transformer(config, pretrained)
        return TransformerEncoder(transformer, *masking, settings["dropout"])
    source = None if pretrained is None else build_transformer(config, pretrained)
    if kind == "bilstm":
        size = config["vocab_size"], config.get("embedding_size") or config["hidden_size"]
        table = nn.Embedding(*size) if source is None else source.get_input_embeddings()
        return BiLSTMEncoder(table, n_types, settings["width"], settings["coreference"], *masking)
    encoder = (
        EntityEncoder(config, settings["sizes"], n_types, *masking)
        if kind == "entity"
        else CompactEncoder(config, settings["sizes"], *masking)
    )
    if source is not None:
        encoder.copy_bert(source)
    return encoder


def _build_graph(word_width: int, kind: str, width: int, size: int, **block: Any) -> GraphBlock:
    layer = GCN(width, size) if kind == "gcn" else MultiGCN(width, size)
    return GraphBlock(word_width, layer, **block)
