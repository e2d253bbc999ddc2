"""Traditional and simplified script. spaCy's pipelines have seen only the simplified one."""

from functools import cache
from typing import Any


@cache
def _converter(direction: str) -> Any:
    from opencc import OpenCC

    return OpenCC(direction)


def simplified(text: str) -> str:
    """The text in simplified script, with every character in its place."""
    converter = _converter("t2s")
    # OpenCC works on C strings, which end at a null.
    converted = converter.convert(text) if "\0" not in text else ""
    if len(converted) == len(text):
        return str(converted)
    singles = ((character, converter.convert(character)) for character in text)
    return "".join(new if len(new) == 1 else old for old, new in singles)
