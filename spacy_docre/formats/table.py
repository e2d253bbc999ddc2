"""Results as a table for a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..annotations.gold import Annotations


def print_table(console: Console, identifier: str, text: str, found: Annotations) -> None:
    """The facts, and under them each sentence that is evidence, once and with a number."""
    counts = f"  (entities: {len(found.entities)}, relations: {len(found.relations)})"
    console.print(Text.assemble(plain(identifier, "bold"), (counts, "dim")))
    if not found.relations:
        return
    cited = sorted({offsets for r in found.relations for offsets in r.evidence_offsets})
    numbers = {offsets: str(number) for number, offsets in enumerate(cited, start=1)}

    facts = Table(box=box.SIMPLE_HEAD)
    for title in ("Head", "Relation", "Tail", "Score", "Evidence"):
        facts.add_column(title, overflow="fold")
    for relation in found.relations:
        facts.add_row(
            plain(relation.head.text),
            plain(relation.label, "cyan"),
            plain(relation.tail.text),
            f"{relation.score:.2f}",
            ", ".join(numbers[offsets] for offsets in relation.evidence_offsets),
        )
    sentences = Table.grid(padding=(0, 1))
    sentences.add_column(justify="right", min_width=4)
    sentences.add_column(overflow="fold")
    for (start, end), number in numbers.items():
        sentences.add_row(number, plain(text[start:end], "dim"))
    console.print(facts, sentences, "")


def plain(text: str, style: str = "") -> Text:
    """Users' text stays text: no markup is read, and no escape code reaches the terminal."""
    return Text("".join(filter(str.isprintable, " ".join(text.split()))), style=style)
