"""Builds a rewriter's network from its settings, with BERT's vocabulary trimmed to the corpus."""

from typing import Any

import torch

from ..errors import DocreError
from ..features.characters import Characters
from ..nn.recurrent import RecurrentRewriter
from ..nn.rewriter import Rewriter
from ..nn.unilm import UniLM

NETWORKS = ("unilm", "seq2seq", "pointer_generator", "bert_lstm")
WITH_BERT = ("unilm", "bert_lstm")

_BY_WORD_PIECE = ("word_embeddings.weight", "decoder.weight", "decoder.bias", "predictions.bias")


def build_network(settings: dict[str, Any], bert_weights: dict[str, Any] | None = None) -> Rewriter:
    ids, kind = len(Characters(settings["characters"])), settings["network"]
    if kind not in WITH_BERT:
        return RecurrentRewriter(ids, settings["width"], None, copies=kind == "pointer_generator")
    from transformers import BertConfig, BertForMaskedLM

    masked_lm = BertForMaskedLM(BertConfig(**settings["config"]))
    if bert_weights is not None:
        masked_lm.load_state_dict(bert_weights)
    if kind == "unilm":
        return UniLM(masked_lm)
    return RecurrentRewriter(ids, settings["width"], masked_lm.bert, copies=False)


def fetch_bert(name: str, characters: Characters) -> tuple[dict[str, Any], dict[str, Any]]:
    """The config and weights of a pretrained BERT that keeps only these characters."""
    from transformers import AutoConfig, AutoTokenizer, BertForMaskedLM

    try:
        if AutoConfig.from_pretrained(name).model_type != "bert":
            raise DocreError(f"{name!r} is no BERT. Try google-bert/bert-base-chinese.")
        tokenizer = AutoTokenizer.from_pretrained(name)
        bert = BertForMaskedLM.from_pretrained(name, dtype=torch.float32)
    except OSError as error:
        raise DocreError(
            f"Cannot load BERT from {name!r}. Give its name on huggingface.co, with network "
            "access, or its folder."
        ) from error
    rows = tokenizer.convert_tokens_to_ids(characters.bert_names())
    weights = {
        key: value[rows] if key.endswith(_BY_WORD_PIECE) else value
        for key, value in bert.state_dict().items()
    }
    config = {key: value for key, value in bert.config.to_diff_dict().items() if key[0] != "_"}
    return {**config, "vocab_size": len(characters), "pad_token_id": 0}, weights
