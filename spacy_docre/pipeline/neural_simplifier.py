"""The `sentence_simplifier` component with a trained network in place of the rules."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import ensure_path
from thinc.api import Model, Optimizer

from ..annotations.pieces import Piece, aligned
from ..annotations.storage import read_clauses
from ..errors import DocreError
from ..features.characters import Characters
from ..grammar.zh.lexicon import CONDITIONS, NEGATIONS
from ..ml.rewriter import Task, Trace, loss_and_gradient, shim_of
from .parsing import Passage
from .simplifier import SentenceSimplifier

_FILE = "model"
_CLAUSE = re.compile(r"[^。\s](?:[^。「“]|「[^」]*」?|“[^”]*”?)*。?")
_MIN_KEPT = 0.7
"""The share of a sentence's characters below which its clauses have dropped content."""
_MUST_KEEP = re.compile("|".join(sorted(CONDITIONS | NEGATIONS - {"别", "莫", "非"})))


class NeuralSimplifier(SentenceSimplifier):
    """A sentence that the network has no room for, or gets plainly wrong, goes to the rules.

    With no parser for the rules, it stays as it is. Nothing is ever cut short.
    """

    is_trainable = True

    def __init__(self, nlp: Language, name: str, model: Model, **settings: Any) -> None:
        super().__init__(nlp, name, **settings)
        if nlp.lang != "zh":
            raise DocreError(
                f"The neural simplifier is for Chinese, not {nlp.lang!r}. Leave `model` out of "
                "the config to use the rules."
            )
        self.model = model

    def sentences(self, doc: Doc) -> list[Passage]:
        return self.parser.sentences(doc)

    def rewrite(self, sentences: Sequence[Passage]) -> list[list[list[Piece]]]:
        texts = [self._standard(sentence.text) for sentence in sentences]
        written = self.model.predict([Task(text) for text in texts])
        results = [
            [aligned(clause, text) for clause in dict.fromkeys(_CLAUSE.findall(output))]
            if output and _keeps_content(text, output)
            else []
            for text, output in zip(texts, written, strict=True)
        ]
        left = (
            [] if self.parser.missing_components() else [i for i, r in enumerate(results) if not r]
        )
        for i, clauses in zip(left, super().rewrite([sentences[i] for i in left]), strict=True):
            results[i] = clauses
        return [clauses if len(clauses) > 1 else [] for clauses in results]

    def _standard(self, text: str) -> str:
        """As the network reads it. Each character keeps its place, and so finds its way back."""
        lowered = (c.lower() if c.isascii() else c for c in self.parser.standard(text))
        return "".join(lowered)

    def _tasks(self, examples: Iterable[Example]) -> Iterator[Task]:
        for example in examples:
            by_sentence: dict[str, str] = {}
            gold = read_clauses(example.reference, self.attribute) or read_clauses(
                example.reference
            )
            for clause in gold or ():
                sentence = self._standard(clause.sent.text)
                by_sentence[sentence] = by_sentence.get(sentence, "") + self._standard(clause.text)
            yield from (Task(*pair) for pair in by_sentence.items())

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Build the network for the characters of the data. A trained one stays as it is."""
        sentences = [task.sentence for task in self._tasks(get_examples())]
        if not sentences:
            raise DocreError(
                "The training data holds no clauses. Set doc._.clauses on the reference docs, or "
                "read it with spacy_docre.ClauseCorpus.v1."
            )
        if not shim_of(self.model).is_initialized:
            shim_of(self.model).start(Characters.of_texts(sentences))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the sentences that fit. The networks set their own dropout, not `drop`."""
        batch = list(examples)
        validate_examples(batch, "NeuralSimplifier.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        trace, backprop = self.model.begin_update(list(self._tasks(batch)))
        if trace is not None:
            loss, gradient = self.get_loss(batch, trace)
            backprop(gradient)
            losses[self.name] += loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Trace) -> tuple[float, Any]:
        return loss_and_gradient(scores)

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.finish_update(sgd)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return shim_of(self.model).to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "NeuralSimplifier":
        shim_of(self.model).from_bytes(data)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        ensure_path(path).mkdir(parents=True, exist_ok=True)
        (ensure_path(path) / _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "NeuralSimplifier":
        file = ensure_path(path) / _FILE
        if not file.is_file():
            raise DocreError(f"{file} is missing. Copy or save the whole pipeline again.")
        return self.from_bytes(file.read_bytes())


def _keeps_content(sentence: str, clauses: str) -> bool:
    characters = set(filter(str.isalnum, sentence))
    if len(characters.intersection(clauses)) < _MIN_KEPT * len(characters):
        return False
    limits = _MUST_KEEP.findall(re.sub("不仅|不但|不过|不只", "", sentence))
    return all(word in clauses for word in limits)
