"""Rules that tell which names in a document are the same thing."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from spacy.tokens import Span

_PEOPLE = frozenset({"PERSON", "PER"})
# Digits keep their marks, so that 1.5 and 15 differ. So do C, C++ and C#, and $5 and 5%.
_WORD = re.compile(r"-?\d+(?:[.,:/]\d+)*\w*|\w+[+#]*|[^\w\s.,'\u2019\"()-]")
_ARTICLE_OR_POSSESSIVE = re.compile(r"^[Tt]he\s+|['\u2019]s$")


def link_by_name(spans: list[Span], group_of: Callable[[int], int]) -> Iterator[tuple[int, int]]:
    """Pairs of mentions to join, which always have one label.

    Equal names come first. A short form then goes to its full name, unless several groups could
    be meant. `group_of` gives a mention's group, with all earlier pairs joined.
    """
    names = [
        _WORD.findall(_ARTICLE_OR_POSSESSIVE.sub("", span.text)) or [span.text] for span in spans
    ]
    keys = [(span.label_, _fold(name)) for span, name in zip(spans, names, strict=True)]
    latest: dict[tuple[str, str], int] = {}
    for i, key in enumerate(keys):
        yield latest.get(key, i), i
        latest[key] = i

    full_names: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for i, (span, name) in enumerate(zip(spans, names, strict=True)):
        for short in _short_forms(name, span.label_):
            full_names[span.label_, short][group_of(i)] = i
    # Longer names first: "Mira Okonde" joins "Mira A. Okonde" before "Okonde" has to choose.
    for key, i in sorted(latest.items(), key=lambda item: -len(names[item[1]])):
        if spans[i].label_ not in _PEOPLE and not spans[i].text.removeprefix("the ").isupper():
            continue
        owners = {group_of(full): full for full in full_names.get(key, {}).values()}
        if len(owners) == 1:
            yield next(iter(owners.values())), i


def _short_forms(name: list[str], label: str) -> set[str]:
    if len(name) < 2:
        return set()
    if label in _PEOPLE:
        return {_fold(name[:1]), _fold(name[-1:]), _fold([name[0], name[-1]])} - {_fold(name)}
    initials = [word[0] for word in name]
    capitals = [letter for letter in initials if letter.isupper()]
    return {_fold(letters) for letters in (initials, capitals) if len(capitals) > 1} - {_fold(name)}


def _fold(words: list[str]) -> str:
    """Spaces count only between numbers, so that "U.S." equals "US"."""
    return "".join(f" {word}" if word[0].isdigit() else word for word in words).casefold()
