"""A batch's training pass, and its loss against gold labels."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..nn import losses
from ..nn.layers import rows
from ..nn.network import Network
from .batches import Batch

Logits = dict[str, Tensor]
"""By name. A part is missing if the batch has nothing for it, such as pairs of entities."""

EVIDENCE_WEIGHT = 0.3
# cuDNN's attention is left out, because it compiles anew for each length.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def run_batch(network: Network, settings: dict[str, Any], windows: Batch, inputs: Batch) -> Logits:
    def encode(encoder_inputs: Batch) -> Tensor:
        on_gpu = windows["kept"].is_cuda
        if not on_gpu:
            vectors = network.encoder.read(**encoder_inputs)
        else:
            mixed = settings["mixed_precision"] and torch.cuda.is_bf16_supported(False)
            with torch.autocast("cuda", torch.bfloat16, mixed), sdpa_kernel(_ATTENTION):
                vectors = network.encoder.read(**encoder_inputs).float()
        return rows(vectors.flatten(0, 1), windows["kept"])

    words = encode(windows["inputs"])
    # A view of its own, since no output may lie on the way to another.
    logits = {"words": words.view_as(words)}
    if settings["learn_mentions"]:
        given = {k: 0 * v for k, v in windows["inputs"].items() if k.startswith("word_")}
        unaided = encode(windows["inputs"] | given) if given else words
        logits["openings"], logits["spans"] = network.tagger.score_all(unaided)
        if inputs["links"]:
            logits["links"] = network.linker(unaided, **inputs["links"])
    if passages := inputs["passages"]:
        scores = _score(network, passages | {"words": rows(words, passages["words"])})
        logits |= zip(("true", "evidence", "labelled", "cued"), scores, strict=False)
    return logits


def _score(network: Network, passages: Batch) -> tuple[Tensor, ...]:
    if len(passages["words"]) > 1:
        return torch.vmap(lambda one: network.scorer(**one), randomness="different")(passages)
    alone = {name: value[0] for name, value in passages.items()}
    return tuple(part[None] for part in network.scorer(**alone))


def gold_loss(logits: Logits, targets: Batch) -> Tensor:
    loss = 0 * logits["words"].sum()
    if "spans" in logits:
        loss = loss + losses.span_loss(logits["spans"], targets["span_classes"])
        loss = loss + losses.binary_loss(logits["openings"], targets["openings"])
    if "links" in logits:
        table = losses.antecedent_table(logits["links"], targets["candidates"])
        loss = loss + losses.antecedent_loss(table, targets["same_entity"])
    if "true" in logits:
        facts = fact_table(logits["true"], targets)
        for true in relation_logits(logits):
            labelled = losses.logits_of_being_labelled(true, logits["labelled"])
            fitted = torch.where(targets["complete"][:, None, None, None], true, labelled)
            loss = loss + losses.binary_loss(fitted, facts)
        support = targets["support"].float()
        loss = loss + EVIDENCE_WEIGHT * losses.binary_loss(logits["evidence"], support)
    return loss


def relation_logits(logits: Logits) -> list[Tensor]:
    """The network's, and the cue model's if there is one. Each learns by itself."""
    return [logits[name] for name in ("true", "cued") if name in logits]


def fact_table(true: Tensor, targets: Batch) -> Tensor:
    """The target for each of these logits."""
    table = torch.zeros_like(true).index_put_(targets["facts"].unbind(1), targets["fact_scores"])
    known = targets["scored"] & targets["known"][:, None, None]
    return table.masked_fill_(~known[..., None], -1)
