"""SARI and BLEU, which compare a sentence's clauses with the right ones as running text."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from sacrebleu.metrics import BLEU

_ORDERS = (1, 2, 3, 4)

Grams = Counter[tuple[str, ...]]


def sari_and_bleu(
    sources: Sequence[str], outputs: Sequence[str], references: Sequence[str], lang: str
) -> dict[str, float]:
    """Both from 0 to 1, in lower case. Chinese is counted in characters."""
    # `force` accepts references that are tokenised already, as WikiSplit's are.
    bleu = BLEU(lowercase=True, force=True, tokenize="zh" if lang == "zh" else "13a")
    tokenized = (
        [bleu.tokenizer(text.lower()).split() for text in texts]
        for texts in zip(sources, outputs, references, strict=True)
    )
    return {
        "sari": fmean(_sari(*texts) for texts in tokenized),
        "bleu": bleu.corpus_score(outputs, [references]).score / 100,
    }


def _sari(source: list[str], output: list[str], reference: list[str]) -> float:
    """Xu et al. (2016): F1 of added and of kept n-grams, and precision of deleted ones."""
    scores = []
    for n in _ORDERS:
        before, after, right = (_grams(tokens, n) for tokens in (source, output, reference))
        added, to_add = (Counter(set(grams) - set(before)) for grams in (after, right))
        scores += [
            _f1(added, to_add),
            _f1(before & after, before & right),
            _share(before - after, before - right),
        ]
    return fmean(scores)


def _grams(tokens: list[str], n: int) -> Grams:
    return Counter(tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1))


def _share(part: Grams, within: Grams) -> float:
    """The mean share of each n-gram that is in both. Doing nothing is right if nothing was due."""
    if not part:
        return float(not within)
    return fmean(min(count, within[gram]) / count for gram, count in part.items())


def _f1(done: Grams, due: Grams) -> float:
    precision, recall = _share(done, due), _share(due, done)
    return 2 * precision * recall / (precision + recall or 1)
