"""Reads the mentions that a user or an earlier component put on a doc."""

from collections import Counter
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Span

from ..annotations.objects import Entity
from ..errors import DocreError

_NO_ID = frozenset({"", "NIL", "-1", "-"})


def check_source(source: str, others: Sequence[str] = ()) -> None:
    if source not in (*others, "ents") and not (source.startswith("spans:") and source != "spans:"):
        choices = ", ".join(f'"{choice}"' for choice in (*others, "ents"))
        raise DocreError(f'mentions={source!r} is not known. Use {choices} or "spans:KEY".')


def given_spans(doc: Doc, source: str) -> list[Span]:
    """In text order, without repeats or blank spans."""
    if all(token.is_space for token in doc):
        return []
    spans: Iterable[Span]
    if source == "ents":
        if not doc.has_annotation("ENT_IOB"):
            raise DocreError(
                'mentions="ents", but nothing has set doc.ents. Put a component such as "ner" or '
                '"entity_ruler" earlier in the pipeline, or set doc.ents yourself.'
            )
        spans = doc.ents
    else:
        key = source.removeprefix("spans:")
        if key not in doc.spans:
            raise DocreError(
                f'mentions="{source}", but doc.spans has no key {key!r}. Put the component that '
                "writes it earlier in the pipeline, or correct the key."
            )
        spans = doc.spans[key]
    unique = {(s.start, s.end, s.label_, id_of(s)): s for s in spans if s.text.strip()}
    return [unique[key] for key in sorted(unique)]


def id_of(span: Span) -> str:
    kb_id = span.kb_id_.strip()
    return "" if kb_id in _NO_ID else kb_id


def group_by_id(spans: list[Span]) -> list[list[Span]]:
    """Spans that share an id are one group. Each span without one is a group of its own."""
    groups: dict[str | int, list[Span]] = {}
    for i, span in enumerate(spans):
        groups.setdefault(id_of(span) or i, []).append(span)
    return list(groups.values())


def entity_of(spans: list[Span], pronouns: Iterable[Span] = ()) -> Entity:
    label = Counter(span.label_ for span in spans).most_common(1)[0][0]
    return Entity(spans, label, max(id_of(span) for span in spans), pronouns)
