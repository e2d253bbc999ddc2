"""Results as a table for a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .facts import facts_in
from .results import Result

_COLUMNS = {
    "relation": ("Head", "Relation", "Tail", "Score", "Evidence"),
    "triple": ("Subject", "Predicate", "Object", "Evidence"),
}


def print_table(console: Console, result: Result) -> None:
    """The facts, and under them each sentence that is evidence, once and with a number."""
    counts = {"entities": len(result["entities"]), "relations": len(result["relations"])}
    if "triples" in result:
        counts = {**(counts if result["entities"] else {}), "triples": len(result["triples"])}
    summary = ", ".join(f"{name}: {count}" for name, count in counts.items())
    console.print(Text.assemble(plain(result["id"], "bold"), (f"  ({summary})", "dim")))
    facts = list(facts_in(result))
    if not facts:
        return
    cited = sorted({(s["start"], s["end"]) for fact in facts for s in fact.evidence})
    numbers = {offsets: str(number) for number, offsets in enumerate(cited, start=1)}

    tables = {fact.kind: Table(box=box.SIMPLE_HEAD) for fact in facts}
    for kind, table in tables.items():
        for title in _COLUMNS[kind]:
            table.add_column(title, overflow="fold")
    for fact in facts:
        tables[fact.kind].add_row(
            plain(fact.head.name),
            plain(fact.label, "cyan"),
            plain(fact.tail.name),
            *([] if fact.score is None else [f"{fact.score:.2f}"]),
            ", ".join(numbers[s["start"], s["end"]] for s in fact.evidence),
        )
    sentences = Table.grid(padding=(0, 1))
    sentences.add_column(justify="right", min_width=4)
    sentences.add_column(overflow="fold")
    for (start, end), number in numbers.items():
        sentences.add_row(number, plain(result["text"][start:end], "dim"))
    console.print(*tables.values(), sentences, "")


def plain(text: str, style: str = "") -> Text:
    """Users' text stays text: no markup is read, and no escape code reaches the terminal."""
    return Text("".join(filter(str.isprintable, " ".join(text.split()))), style=style)
