"""The `doc_graph` component."""

from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..annotations.extensions import claim
from ..annotations.graph import write_graph


class DocGraph(Pipe):
    """Gives a doc its word graph. Dependency edges need a parser, and coreference edges entities.

    attribute: The name under `doc._` for the graph.
    entities_attribute: The name under `doc._` of the entities whose mentions get linked.
    """

    def __init__(self, name: str, *, attribute: str, entities_attribute: str) -> None:
        claim("graph", attribute)
        self.name, self.attribute, self.entities_attribute = name, attribute, entities_attribute

    def __call__(self, doc: Doc) -> Doc:
        write_graph(doc, self.attribute, self.entities_attribute)
        return doc
