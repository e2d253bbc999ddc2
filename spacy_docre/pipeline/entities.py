"""The `doc_entities` component."""

from collections.abc import Iterable, Iterator

from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span

from ..annotations.extensions import claim
from ..annotations.objects import span_at
from ..annotations.storage import write_entities
from .aliases import link_by_name
from .given import check_source, entity_of, given_spans, id_of

_PRONOUNS = frozenset(
    """i me my mine myself you your yours yourself yourselves he him his himself she her hers
    herself it its itself we us our ours ourselves they them their theirs themselves
    他 她 它 牠 其 他们 她们 它们 他們 她們 它們 我 我们 我們 你 你们 你們""".split()  # noqa: SIM905
)


class DocEntities(Pipe):
    """Groups given mentions into entities: first by id, then by coreference, then by name.

    Mentions with different ids never end up in one entity.

    mentions: Where the mentions are: "ents" or "spans:KEY".
    cluster_prefix: Span groups whose key starts with this are coreference clusters.
    by_name: Whether to join equal names, short forms of people's names, and acronyms.
    attribute: The name under `doc._` for the entities.
    """

    def __init__(
        self, name: str, *, mentions: str, cluster_prefix: str, by_name: bool, attribute: str
    ) -> None:
        check_source(mentions)
        claim("entities", attribute)
        self.name, self.mentions, self.attribute = name, mentions, attribute
        self.cluster_prefix, self.by_name = cluster_prefix, by_name

    def __call__(self, doc: Doc) -> Doc:
        spans = given_spans(doc, self.mentions)
        groups = _Groups([id_of(span) for span in spans])
        first_with_id: dict[str, int] = {}
        for i, span in enumerate(spans):
            if kb_id := id_of(span):
                groups.join(first_with_id.setdefault(kb_id, i), i)

        pronouns: list[tuple[int, Span]] = []
        finder = _MentionFinder(spans)
        for cluster in self._clusters(doc):
            found = [(span, finder.named_by(span)) for span in cluster]
            if named := [i for _, i in found if i is not None]:
                for i in named:
                    groups.join(named[0], i)
                pronouns += [
                    (named[0], span) for span, i in found if i is None and _is_pronoun(span)
                ]
        if self.by_name:
            for earlier, later in link_by_name(spans, groups.root):
                groups.join(earlier, later)

        named_spans = groups.collect(enumerate(spans))
        referring = groups.collect(pronouns)
        entities = [entity_of(part, referring.get(root, ())) for root, part in named_spans.items()]
        write_entities(doc, entities, self.attribute)
        return doc

    def _clusters(self, doc: Doc) -> Iterator[list[Span]]:
        for key, group in doc.spans.items():
            if self.cluster_prefix and key.startswith(self.cluster_prefix):
                yield list(group)
        # fastcoref writes character offsets, and coreferee the indexes of head tokens.
        for cluster in getattr(doc._, "coref_clusters", None) or ():
            yield [span_at(doc, pair) for pair in cluster if pair]
        for chain in getattr(doc._, "coref_chains", None) or ():
            # A mention of several tokens is a plural ("Mira and Joren"), which is no one entity.
            heads = [mention.token_indexes for mention in chain]
            if all(len(tokens) == 1 for tokens in heads):
                yield [doc[tokens[0] : tokens[0] + 1] for tokens in heads]


class _Groups:
    """Disjoint sets of mentions, which refuse to join two different ids."""

    def __init__(self, ids: list[str]) -> None:
        self._ids = ids
        self._parents = list(range(len(ids)))

    def root(self, i: int) -> int:
        while self._parents[i] != i:
            self._parents[i] = self._parents[self._parents[i]]
            i = self._parents[i]
        return i

    def join(self, a: int, b: int) -> None:
        a, b = self.root(a), self.root(b)
        if len({self._ids[a], self._ids[b]} - {""}) < 2:
            self._parents[b] = a
            self._ids[a] = self._ids[a] or self._ids[b]

    def collect(self, spans: Iterable[tuple[int, Span]]) -> dict[int, list[Span]]:
        by_root: dict[int, list[Span]] = {}
        for i, span in spans:
            by_root.setdefault(self.root(i), []).append(span)
        return by_root


class _MentionFinder:
    """Finds the mention that a span of a coreference cluster stands for."""

    def __init__(self, mentions: list[Span]) -> None:
        self._mentions = mentions
        self._by_token: dict[int, list[int]] = {}
        for i, mention in enumerate(mentions):
            for token in range(mention.start, mention.end):
                self._by_token.setdefault(token, []).append(i)

    def named_by(self, span: Span) -> int | None:
        """The mention that holds the span's head: not Oslo, in "a firm based in Oslo"."""
        if not len(span):
            return None

        def misfit(i: int) -> int:
            return abs(self._mentions[i].start - span.start) + abs(self._mentions[i].end - span.end)

        return min(self._by_token.get(self._head_of(span), ()), key=misfit, default=None)

    def _head_of(self, span: Span) -> int:
        if span[0].dep:
            return int(span.root.i)
        # With no parse: the last word before a comma, a possessive ending or a function word.
        head = span.start
        for token in span[1:]:
            in_same_name = set(self._by_token.get(token.i, ())) & set(self._by_token.get(head, ()))
            if in_same_name or not (token.is_stop or token.is_punct):
                head = token.i
            elif token.lower_ not in ("'s", "\u2019s", "-"):
                break
        return int(head)


def _is_pronoun(span: Span) -> bool:
    return len(span) == 1 and (span[0].pos_ == "PRON" or span[0].lower_ in _PRONOUNS)
