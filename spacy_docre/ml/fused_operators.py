"""Has an encoder export its attention, or its LSTM, as one operator of ONNX Runtime."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor

from ..nn.compact import CompactLayer, attend
from ..nn.encoder import BiLSTMEncoder, run_lstm

_NAME = "spacy_docre_fused"
# In these, every piece attends to every other, with no mask or bias that fusing would lose.
_PLAIN_ATTENTION = ("bert", "roberta", "xlm-roberta", "distilbert", "electra")


@contextmanager
def fused_operators(encoder: torch.nn.Module) -> Iterator[None]:
    """Within this, the encoder can only be exported, not run."""
    transformer: Any = getattr(encoder, "transformer", None)
    with ExitStack() as undo:
        if transformer is not None and transformer.config.model_type in _PLAIN_ATTENTION:
            from transformers import AttentionInterface

            undo.callback(
                transformer.set_attn_implementation, transformer.config._attn_implementation
            )
            AttentionInterface.register(_NAME, _attend_for_transformers)
            transformer.set_attn_implementation(_NAME)
        for layer in encoder.modules():
            if isinstance(layer, CompactLayer):
                undo.callback(setattr, layer, "attend", attend)
                layer.attend = _attend
            elif isinstance(layer, BiLSTMEncoder):
                undo.callback(setattr, layer, "run_lstm", run_lstm)
                layer.run_lstm = _run_lstm
        yield


def _run_lstm(lstm: Any, inputs: Tensor) -> Tensor:
    """PyTorch's own export of an LSTM fixes the number of words."""

    def reordered(gates: Tensor) -> Tensor:
        entry, forget, cell, output = gates.chunk(4)
        return torch.cat([entry, output, forget, cell])[None]

    *matrices, bias, own_bias = map(reordered, lstm.all_weights[0])
    states = torch.onnx.ops.symbolic(
        "LSTM",
        [inputs.transpose(0, 1), *matrices, torch.cat([bias, own_bias], dim=1)],
        {"hidden_size": lstm.hidden_size},
        dtype=inputs.dtype,
        shape=(inputs.shape[1], 1, 1, lstm.hidden_size),
    )
    return states[:, 0].transpose(0, 1)


def _attend(query: Tensor, key: Tensor, value: Tensor, heads: int, bias: Tensor | None) -> Tensor:
    return torch.onnx.ops.symbolic(
        "com.microsoft::MultiHeadAttention",
        [query, key, value] if bias is None else [query, key, value, None, None, bias],
        {"num_heads": heads},
        dtype=query.dtype,
        shape=query.shape,
        version=1,
    )


def _attend_for_transformers(
    _module: Any, query: Tensor, key: Tensor, value: Tensor, _mask: None, **_: Any
) -> tuple[Tensor, None]:
    heads = query.shape[1]
    query, key, value = (part.transpose(1, 2).flatten(2) for part in (query, key, value))
    return _attend(query, key, value, heads, None).unflatten(2, (heads, -1)), None
