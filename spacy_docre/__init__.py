"""Document-level relation extraction for spaCy."""

from .annotations.extensions import register_free_names
from .annotations.objects import Entity, Relation
from .errors import DocreError

__version__ = "0.1.0"
__all__ = ["DocreError", "Entity", "Relation"]

register_free_names()
