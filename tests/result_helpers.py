"""Corpora and annotated docs for the tests of extraction, exports and the viewer."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import cache

import psutil
import spacy
from helpers import PEOPLE, span

from spacy_docre import Entity, Relation

BLANK = spacy.blank("en")
HOSTILE = (
    '=1+1 </script><script>window.hacked=1</script> <img src=x onerror="window.hacked=1"> '
    "<!-- & ; ' \\ {{script}} 🙂"
)


def records(output):
    return [json.loads(line) for line in output.split("\n") if line]


def write_corpus(path, count):
    """Short documents as JSON Lines. Gives their ids."""
    rows = [
        {"id": f"doc {i}", "text": f"{PEOPLE[i % 4]} was born in Málaga at number {i} ."}
        for i in range(count)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return [row["id"] for row in rows]


@cache
def open_pipeline(lang):
    nlp = spacy.load(f"{lang}_core_web_sm")
    nlp.add_pipe("sentence_simplifier")
    nlp.add_pipe("open_triples")
    return nlp


def annotated(identifier, text, entities, relations, nlp=BLANK):
    """An entity is (names, type, kb_id), and a relation (head, label, tail, score, evidence)."""
    doc = nlp.make_doc(text)
    doc.user_data["id"] = identifier
    doc._.entities = things = [
        Entity([span(doc, name) for name in names], label, kb_id)
        for names, label, kb_id in entities
    ]
    doc._.relations = [
        Relation(things[head], things[tail], label, score, [span(doc, evidence)])
        for head, label, tail, score, evidence in relations
    ]
    return doc


def two_documents():
    """Mira is one person by name, Lagos one town by id, and the two Talvexes differ by type."""
    born, founded = "Mira Okonde was born in Lagos.", "Ms Okonde founded Talvex."
    first = annotated(
        "a",
        f"🙂 {born} It rained. {founded}",
        [
            (["Mira Okonde", "Ms Okonde"], "PER", ""),
            (["Lagos"], "LOC", "Q8673"),
            (["Talvex"], "ORG", ""),
        ],
        [(0, "place of birth", 1, 0.9, born), (0, "started", 2, 0.6, founded)],
    )
    home, town = "MIRA\nOKONDE comes from Eko; all know it.", "Talvex lies near it."
    second = annotated(
        "b",
        f"{home} {town}",
        [(["MIRA\nOKONDE"], "PER", ""), (["Eko"], "LOC", "Q8673"), (["Talvex"], "LOC", "")],
        [(0, "place of birth", 1, 0.7, home), (2, "near", 1, 0.5, town)],
    )
    return [first, second]


def hostile_document():
    text = f"{HOSTILE} met Zoë\x07Brandt"
    entities = [([HOSTILE], HOSTILE, HOSTILE), (["Zoë\x07Brandt"], "PER", "")]
    return annotated(HOSTILE, text, entities, [(0, HOSTILE, 1, 0.5, text)])


@contextmanager
def running(*arguments, **options):
    """The command in a process of its own, of which nothing is left afterwards."""
    command = [sys.executable, "-m", "spacy_docre", *map(str, arguments)]
    with psutil.Popen(command, stderr=subprocess.PIPE, **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for member in [*process.children(recursive=True), process]:
                    member.kill()


def wait_until(condition):
    for _ in range(30_000):
        if found := condition():
            return found
        time.sleep(0.01)
    raise AssertionError("It never happened.")


def has_lines(path):
    return path.exists() and b"\n" in path.read_bytes()
