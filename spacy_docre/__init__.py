"""Document-level relation extraction for spaCy."""

from .annotations.extensions import register_free_names
from .annotations.objects import Entity, Relation
from .annotations.statements import Clause, Phrase, Triple
from .api import export, render, to_dataframe, to_networkx
from .errors import DocreError

__version__ = "0.1.0"
__all__ = [
    "Clause",
    "DocreError",
    "Entity",
    "Phrase",
    "Relation",
    "Triple",
    "export",
    "render",
    "to_dataframe",
    "to_networkx",
]

register_free_names()
