"""What the simplifier and the triple extractor share as spaCy components."""

from collections.abc import Iterable, Iterator, Sequence

from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import minibatch


class BatchedPipe(Pipe):
    """Annotates many docs in one call, so that their clauses are parsed together."""

    name: str

    def annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate docs in order. One that fails goes to the error handler and takes no other."""
        for docs in minibatch(stream, batch_size):
            try:
                self.annotate(docs)
            except Exception:
                yield from super().pipe(docs)
            else:
                yield from docs
