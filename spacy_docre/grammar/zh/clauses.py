"""Splits a Chinese sentence into simple clauses."""

from ..tree import Item, Word


def split(words: list[Word]) -> list[list[Item]]:
    segments: list[list[Word]] = [[]]
    for word in words:
        if word.text not in "，；。":
            segments[-1].append(word)
        elif any(w.tag.startswith("V") for w in segments[-1]):
            segments.append([])
    clauses: list[list[Item]] = []
    subject: list[Word] = []
    for segment in filter(None, segments):
        own = next((word for word in segment if word.dep.startswith("nsubj")), None)
        subject = own.subtree() if own else subject
        clauses.append([*([] if own else subject), *segment, "。"])
    return clauses if len(clauses) > 1 else []
