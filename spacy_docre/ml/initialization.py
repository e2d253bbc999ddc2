"""Builds a network for a set of labels."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import torch

from ..errors import DocreError
from ..nn.network import Network
from . import files as saved
from .shim import NetworkShim

# The layers whose rows stand for labels or entity types.
_LABEL_LAYERS = ("scorer.output.", "scorer.labelled.", "scorer.types.", "tagger.output.")
# Fewer overlapping mentions than this are slips, not the corpus's convention.
_NESTED_SHARE = 0.01

LabelData = dict[str, list[str]]


@dataclass
class LabelCounts:
    """How many entity pairs some documents have, and how often each label stands on one."""

    pairs: int = 0
    facts: Counter[str] = field(default_factory=Counter)

    def rates(self, labels: list[str]) -> torch.Tensor:
        return torch.tensor([(self.facts[label] + 0.5) / (self.pairs + 1) for label in labels])


@dataclass
class Survey:
    """What the training data holds."""

    types: set[str] = field(default_factory=set)
    undirected: set[str] = field(default_factory=set)
    complete: LabelCounts = field(default_factory=LabelCounts)
    incomplete: LabelCounts = field(default_factory=LabelCounts)
    mentions: int = 0
    overlaps: int = 0

    def label_data(self) -> LabelData:
        return {
            "relations": sorted(self.complete.facts | self.incomplete.facts),
            "entities": sorted(self.types),
            "undirected": sorted(self.undirected),
        }


def initialize_network(shim: NetworkShim, label_data: LabelData, survey: Survey) -> None:
    """Start from the shim's own weights if it has any, and otherwise from its named encoder."""
    labels, complete, incomplete = label_data["relations"], survey.complete, survey.incomplete
    settings = {
        **shim.cfg,
        "labels": labels,
        "types": label_data.get("entities") or [""],
        "undirected": [label for label in labels if label in label_data.get("undirected", ())],
        "nested": survey.overlaps > _NESTED_SHARE * survey.mentions,
        "threshold": 0.5,
        "steps": 0,
    }
    if saved.is_trained(shim.cfg):
        tokenizer = shim.tokenizer.to_str()
        network = Network(settings)
        state = shim.network.state_dict()
        kept = {name: value for name, value in state.items() if not name.startswith(_LABEL_LAYERS)}
        network.load_state_dict(kept, strict=False)
    else:
        tokenizer, settings["encoder"] = _fetch_encoder(settings["encoder"])
        network = Network(settings, pretrained=settings["encoder"]["name"])

    # Starting at each label's base rate spares the first steps from learning that most are absent.
    true = (complete if complete.pairs else incomplete).rates(labels)
    network.scorer.output.bias.data = true.logit(eps=1e-6)
    network.scorer.labelled.bias.data = (incomplete.rates(labels) / true).clamp(0.1, 0.9).logit()
    shim.start(settings, tokenizer.encode(), network)


def _fetch_encoder(settings: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The tokenizer, and settings that are enough to rebuild the encoder with no download."""
    from transformers import AutoConfig, AutoTokenizer

    name = settings["name"]
    try:
        config = AutoConfig.from_pretrained(name)
        tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    except OSError as error:
        raise DocreError(
            f"Cannot load the encoder {name!r}. Give a model name on huggingface.co, with "
            "network access, or a folder that holds one."
        ) from error
    backend = tokenizer.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    return backend.to_str(), {
        **settings,
        "config": {key: value for key, value in config.to_diff_dict().items() if key[0] != "_"},
        "window": min(settings["window"], config.max_position_embeddings),
        "start_id": tokenizer.cls_token_id,
        "end_id": tokenizer.sep_token_id,
        "mask_id": tokenizer.mask_token_id,
        "unknown_id": tokenizer.unk_token_id,
    }
