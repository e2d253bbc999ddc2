"""Scores every ordered pair of a passage's entities, and the evidence for each."""

import torch
from torch import Tensor, nn

from .cues import CueScorer
from .layers import ClassEmbeddings, MentionVectors, range_means, rows, small_embedding
from .prominence import Prominence

_HEAD_WIDTH = 32


class PairScorer(nn.Module):
    """Gives relation logits, evidence logits, and logits that a true fact would be labelled.

    The last are used only in training, on documents whose labels are incomplete.
    A cue model's logits follow, and outside training are averaged into the first.
    A word in no sentence and an entity with no mention are padding.
    """

    def __init__(
        self,
        word_width: int,
        n_labels: int,
        n_types: int,
        graph: nn.Module | None,
        width: int,
        depth: int,
        context_heads: int,
        type_dropout: float,
        prominence: bool = False,
        cue_buckets: int = 0,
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
        self.context = PairContext(word_width, context_heads)
        self.gap = nn.Linear(word_width, width)
        self.pair_classes = ClassEmbeddings(4, width)
        self.prominence = Prominence(width) if prominence else None
        self.mix = nn.Linear(width + context_heads * _HEAD_WIDTH, width)
        self.layers = nn.ModuleList(PairLayer(width) for _ in range(depth))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, n_labels)
        self.labelled = nn.Linear(width, n_labels)
        nn.init.zeros_(self.labelled.weight)
        self.evidence = EvidenceScorer(word_width, width)
        self.cues = CueScorer(cue_buckets, n_labels, n_types) if cue_buckets else None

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
        cues: Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        if self.graph is not None:
            words = self.graph(words, edges)
        words = self.dropout(self.word_norm(words))
        mentions = self.mentions(words, mention_words)
        if self.training:
            # Type 0 is "unknown", which users' own entity labels are read as.
            types = types * (torch.rand(types.shape, device=types.device) >= self.type_dropout)
        # A logsumexp over each entity's mentions. Their layer norm keeps exp in range.
        real = members.amax(1)
        pooled = (members @ mentions.exp() + (1 - real[:, None])).log()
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
        if self.prominence is not None:
            pairs = pairs + self.prominence(types, members, sentence_words, entity_sentences)
        pairs = self.dropout(pairs)
        for layer in self.layers:
            pairs = layer(pairs, real)
        pairs = self.norm(pairs)
        evidence = self.evidence(pairs, words, shares, sentence_words, entity_sentences)
        true, labelled = self.output(pairs), self.labelled(pairs)
        if self.cues is None:
            return true, evidence, labelled
        cued = self.cues(cues, types, members, pair_classes, sentence_words, entity_sentences)
        return true if self.training else (true + cued) / 2, evidence, labelled, cued


class PairContext(nn.Module):
    """Reads the words that both entities of a pair attend to.

    The attention is its own, not the encoder's, so that any encoder will do and the encoder's
    attention can run fused.
    """

    def __init__(self, word_width: int, heads: int) -> None:
        super().__init__()
        self.query = nn.Linear(word_width, 2 * heads * _HEAD_WIDTH)
        self.key = nn.Linear(word_width, 2 * heads * _HEAD_WIDTH)
        self.value = nn.Linear(word_width, heads * _HEAD_WIDTH)
        # 16 sizes of distance, by side and by same or other sentence. Nearby words start ahead.
        slopes = torch.linspace(0.1, 0.5, heads).repeat(2)
        self.distance_bias = nn.Parameter(-(torch.arange(64) % 16)[:, None] * slopes)

    def forward(
        self,
        words: Tensor,
        mentions: Tensor,
        members: Tensor,
        word_distances: Tensor,
        sentence_words: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Context vectors, and each sentence's share of the attention, for each pair."""
        queries, keys, values = (
            layer(vectors).unflatten(1, (-1, _HEAD_WIDTH)).transpose(0, 1)
            for layer, vectors in ((self.query, mentions), (self.key, words), (self.value, words))
        )
        padding = (sentence_words.sum(0) - 1) * 1e4
        bias = rows(self.distance_bias, word_distances).permute(2, 0, 1) + padding
        logits = queries @ keys.transpose(1, 2) / _HEAD_WIDTH**0.5 + bias
        floor = 1e-8 * sentence_words.sum(0)
        as_head, as_tail = (members @ logits.softmax(-1) + floor).chunk(2)
        # Attention is by far the largest tensor here, so it is read once and normalised after.
        attention = (as_head[:, :, None] * as_tail[:, None]).flatten(1, 2)
        totals = (as_head @ as_tail.transpose(1, 2)).unsqueeze(-1)
        context = (attention @ values).unflatten(1, totals.shape[1:3]) / totals

        shares = (as_head.sum(0)[:, None] * sentence_words) @ as_tail.sum(0).T
        shares = (shares / shares.sum(1, keepdim=True)).transpose(1, 2)
        return context.permute(1, 2, 0, 3).flatten(2), shares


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

    def forward(self, pairs: Tensor, real: Tensor) -> Tensor:
        own = self.norm(pairs)
        reverse, *reverse_links = self.reverse(own).transpose(0, 1).chunk(3, dim=-1)
        first, second = (
            (link + reverse_link).relu().permute(2, 0, 1)
            for link, reverse_link in zip(self.links(own).chunk(2, -1), reverse_links, strict=True)
        )
        first = first * real
        # The logarithm lets one strong chain count as much among many entities as among few.
        chains = (((first * first) @ (second * second)).permute(1, 2, 0) + 1).log()
        return pairs + self.update(torch.cat([own, reverse, self.chain_norm(chains)], dim=-1))


class EvidenceScorer(nn.Module):
    """Gives entities x entities x sentences logits."""

    def __init__(self, word_width: int, width: int) -> None:
        super().__init__()
        self.key = nn.Linear(word_width, _HEAD_WIDTH)
        self.query = nn.Linear(width, _HEAD_WIDTH)
        self.clue_weights = nn.Linear(width, 5)

    def forward(
        self,
        pairs: Tensor,
        words: Tensor,
        shares: Tensor,
        sentence_words: Tensor,
        entity_sentences: Tensor,
    ) -> Tensor:
        lengths = sentence_words.sum(-1, keepdim=True).clamp(min=1)
        keys = self.key(sentence_words @ words / lengths)
        head, tail = entity_sentences[:, None], entity_sentences
        base, *weights = self.clue_weights(pairs).split(1, dim=-1)
        clues = zip(weights, (3 * shares, head, tail, head * tail), strict=True)
        by_clues = sum((weight * clue for weight, clue in clues), base)
        return by_clues + self.query(pairs) @ keys.T / _HEAD_WIDTH**0.5
