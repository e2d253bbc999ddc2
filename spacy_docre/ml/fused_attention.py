"""Has an encoder export its attention as ONNX Runtime's one fused operator."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

_NAME = "spacy_docre_fused"
# In these, every piece attends to every other, with no mask or bias that fusing would lose.
_PLAIN_ATTENTION = ("bert", "roberta", "xlm-roberta", "distilbert", "electra")


@contextmanager
def fused_attention(transformer: Any) -> Iterator[None]:
    """Within this, the transformer can only be exported, not run."""
    from transformers import AttentionInterface

    before = transformer.config._attn_implementation
    if transformer.config.model_type in _PLAIN_ATTENTION:
        AttentionInterface.register(_NAME, _attend)
        transformer.set_attn_implementation(_NAME)
    try:
        yield
    finally:
        transformer.set_attn_implementation(before)


def _attend(
    _module: Any, query: Tensor, key: Tensor, value: Tensor, _mask: None, scaling: float, **_: Any
) -> tuple[Tensor, None]:
    heads = query.shape[1]
    inputs = [part.transpose(1, 2).flatten(2) for part in (query, key, value)]
    output = torch.onnx.ops.symbolic(
        "com.microsoft::MultiHeadAttention",
        inputs,
        {"num_heads": heads, "scale": scaling},
        dtype=query.dtype,
        shape=inputs[0].shape,
        version=1,
    )
    return output.unflatten(2, (heads, -1)), None
