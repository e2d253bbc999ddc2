"""The classifier of Wu and Kong (2021), equations 4 to 6."""

from itertools import product

import torch
from torch import Tensor, nn

from .layers import rows, small_embedding

_DISTANCES = 32


class BilinearScorer(nn.Module):
    """Scores [head; distance] W [tail; distance] for each label. It answers as PairScorer does.

    It learns no evidence: that is the sentences that name both entities, or else one of them.
    """

    def __init__(
        self,
        word_width: int,
        n_labels: int,
        graph: nn.Module | None,
        width: int,
        distance_width: int,
    ) -> None:
        super().__init__()
        self.graph = graph
        self.dropout = nn.Dropout(0.0)
        self.project = nn.Linear(word_width, width)
        self.distances = small_embedding(_DISTANCES, distance_width)
        self.output = BlockBilinear(width, distance_width, n_labels)
        self.labelled = nn.Linear(width, n_labels)
        nn.init.zeros_(self.labelled.weight)

    def forward(
        self,
        words: Tensor,
        edges: Tensor,
        mention_words: Tensor,
        members: Tensor,
        pair_classes: Tensor,
        entity_sentences: Tensor,
        **_: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        if self.graph is not None:
            words = self.graph(words, edges)
        mentions = self.project(self.dropout(rows(words, mention_words).mean(1))).relu()
        entities = members @ mentions / members.sum(1, keepdim=True).clamp(min=1)

        logits = self.output(entities, self.distances.weight, pair_classes[..., 0])
        evidence = entity_sentences[:, None] + entity_sentences - 1.5
        return logits, evidence, self.labelled(entities)[:, None].expand_as(logits)


class BlockBilinear(nn.Module):
    """W is held as four blocks, so that products are made for each entity and not for each pair."""

    def __init__(self, width: int, distance_width: int, n_labels: int) -> None:
        super().__init__()
        sizes, bound = {"entity": width, "distance": distance_width}, 1 / (width + distance_width)
        for left, right in product(sizes, repeat=2):
            block = torch.empty(n_labels, sizes[left], sizes[right]).uniform_(-bound, bound)
            self.register_parameter(f"{left}_{right}", nn.Parameter(block))
        self.bias = nn.Parameter(torch.zeros(n_labels))

    def forward(self, entities: Tensor, table: Tensor, distances: Tensor) -> Tensor:
        """`distances` has each pair's row of `table`."""
        own = torch.arange(entities.shape[0], device=entities.device)
        vectors = {"entity": entities, "distance": table}
        head_rows = {"entity": own[:, None], "distance": distances}
        logits: Tensor = self.bias
        for left, right in product(vectors, repeat=2):
            block = getattr(self, f"{left}_{right}")
            weighted = (vectors[right] @ block.flatten(0, 1).T).unflatten(1, block.shape[:2])
            terms = (weighted @ vectors[left].T).transpose(1, 2).flatten(0, 1)
            places = head_rows[right].T * vectors[left].shape[0] + head_rows[left]
            logits = logits + rows(terms, places)
        return logits
