"""The learned choice of where a subject ends and its predicate starts."""

from collections.abc import Sequence

from ..choices import Chooser, Features
from ..tree import Word
from . import lexicon
from .tokens import word_class
from .words import is_de, is_verb

MAX_SUBJECT = 48
"""In words. It bounds the options, so that time stays linear."""
_OF_THE_PREDICATE = (
    lexicon.NEGATIONS
    | lexicon.MODALS
    | lexicon.HEDGES - {"传说", "传闻", "约", "疑", "原本"}
    | lexicon.INTENDING_VERBS - {"计划", "申请", "承诺", "决定", "提议", "意图"}
    | {"曾", "已", "也", "亦"}
)


def scored_starts(words: Sequence[Word], starts: Chooser) -> dict[int, float]:
    """The places where a predicate can start. The end of the words stands for "nowhere"."""
    *scores, nowhere = starts.scores(start_options(words))
    possible = {i: score for i, score in enumerate(scores) if _can_start(words, i)}
    return {**possible, len(words): nowhere}


def _can_start(words: Sequence[Word], i: int) -> bool:
    if words[i].tag in ("DEG", "DEC", "AS", "PU", "ETC", "M") or words[i].text in lexicon.ASPECTS:
        return False
    if i and words[i - 1].text in _OF_THE_PREDICATE:
        return False
    return not i or not (words[i - 1].text in ("的", "、") or words[i].text in ("的", "们"))


def start_options(words: Sequence[Word]) -> list[Features]:
    """The predicate may start at any word, or at the end if there is none."""
    size = len(words)
    texts = ["^", "^", *(word.text for word in words), "$", "$", "$"]
    tags = ["^", "^", *(word.tag for word in words), "$", "$", "$"]
    deps = ["^", "^", *(word.dep for word in words), "$"]
    kinds = ["^", *(word_class(word.text) for word in words), "$", "$"]
    low, high = words[0].i, words[-1].i
    # The tags of the verbs and 的 that lie ahead of each place.
    ahead = [""] * (size + 1)
    for i in reversed(range(size)):
        mark = "d" if is_de(words[i]) else words[i].tag[1] if is_verb(words[i]) else ""
        ahead[i] = (mark + ahead[i + 1])[:3]
    copula = next((i for i, word in enumerate(words) if word.text == "是"), -1)
    options = []
    behind, opening = "", tags[2]
    for i in [*range(min(size, MAX_SUBJECT + 1)), size]:
        at = i + 2
        text, tag, last, last_tag = texts[at], tags[at], texts[at - 1], tags[at - 1]
        head = words[i].head if i < size else None
        leads = i < size and (head is None or not low <= head.i <= high)
        above = head is not None and (head.head is None or not low <= head.head.i <= high)
        place = "end" if i == size else str(min(i, 7))
        options.append(
            [
                f"w {text}",
                f"w< {last}",
                f"w> {texts[at + 1]}",
                f"c0 {text[0]} {tag}",
                f"c9 {text[-1]} {tag}",
                f"c<9 {last[-1]}",
                f"wt< {text} {last_tag}",
                f"wt> {text} {tags[at + 1]}",
                f"tt {last_tag} {tag}",
                f"ttt< {tags[at - 2]} {last_tag} {tag}",
                f"ttt> {last_tag} {tag} {tags[at + 1]}",
                f"dd {deps[at - 1]} {deps[at]}",
                f"top {leads} {above} {deps[at - 1]} {tag}",
                f"at {place} {opening}",
                f"first {texts[2]} {place if i in (0, size) else ''}",
                f"behind {behind} {tag}",
                f"ahead {ahead[i]} {tag} {i == 0}",
                f"both {behind} {ahead[i]}",
                f"opens {low == 0} {place} {opening} {kinds[1]}",
                f"copula {tag} {len(text)} {min(copula - i, 4) if copula >= i else copula < 0}",
                f"verb {tag} {kinds[i + 1][:1]} {ahead[i][1:]} {behind[-2:]}",
                f"k {kinds[i + 1]} {tag}",
                f"k< {kinds[i]} {last_tag}",
                f"kk {kinds[i]} {kinds[i + 1]}",
                f"kk> {kinds[i + 1]} {kinds[i + 2]}",
                f"len {len(text)} {len(last)} {tag}",
            ]
        )
        if i < size:
            word = words[i]
            mark = word.tag[:2] if is_verb(word) or word.tag in ("P", "AD", "LC") else ""
            mark = "d" if is_de(word) else mark
            behind = "d" if mark == "d" else (behind + mark)[-5:]
    return options
