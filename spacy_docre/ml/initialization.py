"""Builds a network for a set of labels."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import torch

from ..errors import DocreError
from ..nn.network import Network
from . import files as saved
from .entity_types import type_ids
from .shim import NetworkShim

# The layers whose rows stand for labels or entity types, and how many other rows come first.
_ROWS = {
    "scorer.output": ("labels", 0),
    "scorer.labelled": ("labels", 0),
    "scorer.types": ("types", 1),
    "scorer.cues.wording": ("labels", 0),
    "scorer.cues.output": ("labels", 0),
    "scorer.cues.types": ("types", 1),
    "tagger.output": ("types", 1),
    "encoder.types": ("types", 1),
}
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
        "tuning": saved.untuned(),
        "steps": 0,
    }
    if saved.is_trained(shim.cfg):
        tokenizer = shim.to_files().get(saved.TOKENIZER, b"")
        network = Network(settings)
    elif settings["encoder"]["kind"] == "tok2vec":
        tokenizer, network = b"", Network(settings)
    else:
        tokenizer, settings["encoder"] = _fetch_encoder(settings["encoder"])
        network = Network(settings, pretrained=settings["encoder"]["name"])

    # Starting at each label's base rate spares the first steps from learning that most are absent.
    true = (complete if complete.pairs else incomplete).rates(labels)
    network.scorer.output.bias.data = true.logit(eps=1e-6)
    network.scorer.labelled.bias.data = (incomplete.rates(labels) / true).clamp(0.1, 0.9).logit()
    if saved.is_trained(shim.cfg):
        _take_over(network, settings, shim)
    shim.start(settings, tokenizer, network)


def _take_over(network: Network, settings: dict[str, Any], old: NetworkShim) -> None:
    """Copy the old weights. Of a layer with a row for each label or type, copy the known rows."""
    state = network.state_dict()
    for name, value in old.network.state_dict().items():
        layer = name.rpartition(".")[0]
        if layer not in _ROWS:
            state[name].copy_(value)
            continue
        key, first = _ROWS[layer]
        sources = {i: i for i in range(first)}
        if key == "types":
            known = type_ids(settings[key], old.cfg[key]).tolist()
            sources |= {row: source for row, source in enumerate(known, start=1) if source}
        else:
            places = {label: i for i, label in enumerate(old.cfg[key])}
            sources |= {
                i: places[label] for i, label in enumerate(settings[key]) if label in places
            }
        for row, source in sources.items():
            state[name][row] = value[source]


def _fetch_encoder(settings: dict[str, Any]) -> tuple[bytes, dict[str, Any]]:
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
    if settings["kind"] in ("compact", "entity"):
        if config.model_type != "bert" or config.hidden_act != "gelu":
            raise DocreError(
                f"{settings['kind'].title()}Encoder needs a BERT, unlike {name!r}. "
                "Use TransformerEncoder."
            )
        size = [config.num_attention_heads, config.intermediate_size]
        settings = {**settings, "sizes": [size] * config.num_hidden_layers}
    return backend.to_str().encode(), {
        **settings,
        "config": {key: value for key, value in config.to_diff_dict().items() if key[0] != "_"},
        "window": min(settings["window"], config.max_position_embeddings),
        "start_id": tokenizer.cls_token_id,
        "end_id": tokenizer.sep_token_id,
        "mask_id": tokenizer.mask_token_id,
        "unknown_id": tokenizer.unk_token_id,
    }
