"""The `doc._` attributes, and how they share names with other plugins."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc

from ..errors import DocreError
from .graph import read_graph
from .storage import (
    read_clauses,
    read_entities,
    read_relations,
    read_triples,
    write_clauses,
    write_entities,
    write_relations,
    write_triples,
)

_ACCESSORS: dict[str, tuple[Callable[..., Any], Callable[..., None] | None]] = {
    "relations": (read_relations, write_relations),
    "entities": (read_entities, write_entities),
    "graph": (read_graph, None),
    "clauses": (read_clauses, write_clauses),
    "triples": (read_triples, write_triples),
}


def register_free_names() -> None:
    """Take the default names, leaving alone any that other code holds."""
    for kind in _ACCESSORS:
        if not Doc.has_extension(kind):
            claim(kind, kind)


def claim(kind: str, attribute: str, setting: str = "attribute") -> None:
    """Make `doc._.<attribute>` give our data of this kind, or say who is in the way."""
    if not attribute.isidentifier():
        raise DocreError(f"{setting}={attribute!r} is no valid name. Try 'docre_{kind}'.")
    read, write = _ACCESSORS[kind]
    if not Doc.has_extension(attribute):
        # Partials of module-level functions can be pickled for spawned processes.
        setter = partial(write, attribute=attribute) if write else None
        Doc.set_extension(attribute, getter=partial(read, attribute=attribute), setter=setter)
        return
    _default, _method, getter, _setter = Doc.get_extension(attribute)
    if getattr(getter, "func", None) is not read:
        raise DocreError(
            f"doc._.{attribute} is already in use for something else. Choose another name: "
            f'config={{"{setting}": "docre_{kind}"}}.'
        )
