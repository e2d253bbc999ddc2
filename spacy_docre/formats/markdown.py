"""Markdown as the text that a reader sees."""

import re
from html.parser import HTMLParser

from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_BLOCKS = frozenset({"p", "div", "li", "pre", "tr", "h1", "h2", "h3", "h4", "h5", "h6"})
_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])


def plain_text(markdown: str) -> str:
    """No marks, link targets or front matter. Each heading, item and table row is a paragraph."""
    collector = _TextCollector()
    html = _PARSER.render(_FRONT_MATTER.sub("", markdown))
    # HTMLParser fails an assertion on a marked section that it does not know.
    collector.feed(html.replace("<![", "&lt;!["))
    collector.close()
    paragraphs = ("".join(parts).strip() for parts in collector.paragraphs)
    return "\n\n".join(filter(None, paragraphs))


class _TextCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[list[str]] = [[]]
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._hidden = tag in ("script", "style")
        if tag in _BLOCKS:
            self.paragraphs.append([])
        elif tag == "br":
            self.paragraphs[-1].append(" ")

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        if tag in _BLOCKS:
            self.paragraphs.append([])

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.paragraphs[-1].append(data)
