"""Fits a `Chooser`: a softmax over options, where any of several may be right."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import NamedTuple

import torch

from ..grammar.choices import Chooser, Features

_MIN_COUNT = 2
_MIN_WEIGHT = 0.02
_STEPS = 80


class Decision(NamedTuple):
    options: Sequence[Features]
    right: Collection[int]


def fit(decisions: Sequence[Decision], penalty: float) -> Chooser:
    """penalty: The weight of the squared norm, against the summed loss."""
    options = [option for decision in decisions for option in decision.options]
    counts = Counter(feature for option in options for feature in option)
    index = {name: i for i, name in enumerate(n for n, c in counts.items() if c >= _MIN_COUNT)}
    if not index:
        return Chooser({})
    rows = [[index[feature] for feature in option if feature in index] for option in options]
    features = torch.tensor([i for row in rows for i in row])
    row_of = torch.repeat_interleave(torch.tensor([len(row) for row in rows]))
    decision_of = torch.repeat_interleave(torch.tensor([len(d.options) for d in decisions]))
    starts = accumulate((len(decision.options) for decision in decisions), initial=0)
    right = torch.tensor([s + i for s, d in zip(starts, decisions, strict=False) for i in d.right])
    weights = torch.zeros(len(index), dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [weights], max_iter=_STEPS, history_size=10, line_search_fn="strong_wolfe"
    )

    def sums(values: torch.Tensor, groups: torch.Tensor, size: int) -> torch.Tensor:
        return values.new_zeros(size).index_add(0, groups, values)

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        odds = sums(weights.index_select(0, features), row_of, len(rows)).exp()
        of_all = sums(odds, decision_of, len(decisions))
        of_right = sums(odds[right], decision_of[right], len(decisions))
        value = (of_all.log() - of_right.log()).sum() + penalty * weights.square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    pairs = zip(index, weights.tolist(), strict=True)
    return Chooser({name: round(value, 2) for name, value in pairs if abs(value) >= _MIN_WEIGHT})
