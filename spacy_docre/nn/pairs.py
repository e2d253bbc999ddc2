"""Scores every ordered pair of a passage's entities, and the evidence for each."""

import torch
from torch import Tensor, nn

from .layers import ClassEmbeddings, MentionVectors, range_means, rows, small_embedding

_CONTEXT_HEADS = 4
_KEY_WIDTH = 32


class PairScorer(nn.Module):
    """Gives relation logits, evidence logits, and logits that a true fact would be labelled.

    The last are used only in training, on documents whose labels are incomplete.
    """

    def __init__(
        self,
        word_width: int,
        n_labels: int,
        n_types: int,
        graph: nn.Module | None,
        width: int,
        depth: int,
        type_dropout: float,
    ) -> None:
        super().__init__()
        self.graph = graph
        self.type_dropout = type_dropout
        self.dropout = nn.Dropout(0.0)
        self.word_norm = nn.LayerNorm(word_width)
        self.mentions = MentionVectors(word_width, word_width)
        self.types = small_embedding(1 + n_types, word_width)
        self.entity_classes = ClassEmbeddings(2, word_width)
        self.entity_norm = nn.LayerNorm(word_width)
        self.entity_roles = nn.Linear(word_width, 4 * width)
        self.mention_roles = nn.Linear(word_width, 2 * width)
        self.context = PairContext(word_width, width)
        self.gap = nn.Linear(word_width, width)
        self.pair_classes = ClassEmbeddings(4, width)
        self.mix = nn.Linear(2 * width, width)
        self.layers = nn.Sequential(*(PairLayer(width) for _ in range(depth)))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, n_labels)
        self.labelled = nn.Linear(width, n_labels)
        nn.init.zeros_(self.labelled.weight)
        self.evidence = EvidenceScorer(word_width, width)

    def forward(
        self,
        words: Tensor,
        types: Tensor,
        edges: Tensor,
        mention_words: Tensor,
        members: Tensor,
        word_distances: Tensor,
        entity_classes: Tensor,
        nearest: Tensor,
        gaps: Tensor,
        pair_classes: Tensor,
        sentence_words: Tensor,
        entity_sentences: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        if self.graph is not None:
            words = self.graph(words, edges)
        words = self.dropout(self.word_norm(words))
        mentions = self.mentions(words, mention_words)
        if self.training:
            # Type 0 is "unknown", which users' own entity labels are read as.
            types = types * (torch.rand(types.shape, device=types.device) >= self.type_dropout)
        # A logsumexp over each entity's mentions. Their layer norm keeps exp in range.
        pooled = (members @ mentions.exp()).log()
        entities = self.entity_norm(
            pooled + self.types(types) + self.entity_classes(entity_classes)
        )

        head, tail, left, right = self.entity_roles(entities).chunk(4, dim=-1)
        near_head, near_tail = self.mention_roles(mentions).chunk(2, dim=-1)
        context, shares = self.context(words, mentions, members, word_distances, sentence_words)
        pairs = (
            (head[:, None] + tail)
            + (rows(near_head, nearest) + rows(near_tail, nearest.T))
            + self.mix(torch.cat([left[:, None] * right, context], dim=-1))
            + range_means(self.gap(words), gaps[..., 0], gaps[..., 1])
            + self.pair_classes(pair_classes)
        )
        pairs = self.norm(self.layers(self.dropout(pairs)))
        evidence = self.evidence(pairs, words, shares, sentence_words, entity_sentences)
        return self.output(pairs), evidence, self.labelled(pairs)


class PairContext(nn.Module):
    """Reads the words that both entities of a pair attend to.

    The attention is its own, not the encoder's, so that any encoder will do and the encoder's
    attention can run fused.
    """

    def __init__(self, word_width: int, width: int) -> None:
        super().__init__()
        heads = 2 * _CONTEXT_HEADS
        self.query = nn.Linear(word_width, heads * _KEY_WIDTH)
        self.key = nn.Linear(word_width, heads * _KEY_WIDTH)
        self.value = nn.Linear(word_width, width)
        # 16 sizes of distance, by side and by same or other sentence. Nearby words start ahead.
        slopes = torch.linspace(0.1, 0.5, _CONTEXT_HEADS).repeat(2)
        self.distance_bias = nn.Parameter(-(torch.arange(64) % 16)[:, None] * slopes)

    def forward(
        self,
        words: Tensor,
        mentions: Tensor,
        members: Tensor,
        word_distances: Tensor,
        sentence_words: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Context vectors, and each sentence's share of each head's attention, for each pair."""
        queries = self.query(mentions).unflatten(1, (-1, _KEY_WIDTH)).transpose(0, 1)
        keys = self.key(words).unflatten(1, (-1, _KEY_WIDTH)).permute(1, 2, 0)
        bias = rows(self.distance_bias, word_distances).permute(2, 0, 1)
        by_entity = members @ (queries @ keys / _KEY_WIDTH**0.5 + bias).softmax(-1)
        as_head, as_tail = (by_entity + 1e-8).chunk(2)
        attention = (as_head[:, :, None] * as_tail[:, None]).flatten(1, 2)
        values = self.value(words).unflatten(1, (_CONTEXT_HEADS, -1)).transpose(0, 1)
        # Attention is by far the largest tensor here, so it is read once and normalised after.
        sentences = sentence_words.T.expand(_CONTEXT_HEADS, -1, -1)
        sums = attention @ torch.cat([values, sentences], dim=-1)
        totals = (as_head @ as_tail.transpose(1, 2)).unsqueeze(-1)
        means = sums.unflatten(1, totals.shape[1:3]) / totals
        context, shares = means[..., : values.shape[-1]], means[..., values.shape[-1] :]
        return context.permute(1, 2, 0, 3).flatten(2), shares.permute(1, 2, 3, 0)


class PairLayer(nn.Module):
    """Updates pair (a, c) from (c, a) and from all chains (a, b), (b, c): town, region, country."""

    def __init__(self, width: int) -> None:
        super().__init__()
        inner = width // 3
        self.norm = nn.LayerNorm(width)
        self.links = nn.Linear(width, 2 * inner)
        self.reverse = nn.Linear(width, 3 * inner)
        self.chain_norm = nn.LayerNorm(inner)
        self.update = nn.Sequential(
            nn.Linear(width + 2 * inner, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, pairs: Tensor) -> Tensor:
        own = self.norm(pairs)
        reverse, *reverse_links = self.reverse(own).transpose(0, 1).chunk(3, dim=-1)
        first, second = (
            (link + reverse_link).relu().permute(2, 0, 1)
            for link, reverse_link in zip(self.links(own).chunk(2, -1), reverse_links, strict=True)
        )
        # The logarithm lets one strong chain count as much among many entities as among few.
        chains = ((first.square() @ second.square()).permute(1, 2, 0) + 1).log()
        return pairs + self.update(torch.cat([own, reverse, self.chain_norm(chains)], dim=-1))


class EvidenceScorer(nn.Module):
    """Gives entities x entities x sentences logits."""

    def __init__(self, word_width: int, width: int) -> None:
        super().__init__()
        self.key = nn.Linear(word_width, _KEY_WIDTH)
        self.query = nn.Linear(width, _KEY_WIDTH)
        self.clue_weights = nn.Linear(width, _CONTEXT_HEADS + 4)

    def forward(
        self,
        pairs: Tensor,
        words: Tensor,
        shares: Tensor,
        sentence_words: Tensor,
        entity_sentences: Tensor,
    ) -> Tensor:
        keys = sentence_words @ self.key(words) / sentence_words.sum(-1, keepdim=True)
        both = entity_sentences[:, None] * entity_sentences
        head, tail = entity_sentences[:, None].expand_as(both), entity_sentences.expand_as(both)
        clues = torch.cat([shares, torch.stack([head, tail, both, torch.ones_like(both)], -1)], -1)
        by_clues = (clues * self.clue_weights(pairs)[:, :, None]).sum(-1)
        return by_clues + self.query(pairs) @ keys.T / _KEY_WIDTH**0.5
