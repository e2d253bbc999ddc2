"""Texts, corpora and small functions that several test files use."""

import random
import subprocess
import sys
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from spacy_docre import Entity, Relation

ROOT = Path(__file__).resolve().parent.parent
ARTICLE = (ROOT / "examples/marie_curie.txt").read_text(encoding="utf-8")
STORY = "Mira Okonde was born in Lagos. She later founded Talvex, a firm based in Oslo."

PEOPLE = ["Mira Okonde", "Joren Hale", "Tessa Voss", "Anil Brandt"]
FIRMS = ["Talvex", "Orlin Bank", "Quarn"]
TOWNS = ["Vessby", "Lagos", "Oslo"]


def pipeline(*before, **config):
    nlp = spacy.blank("en")
    for name in before:
        nlp.add_pipe(name)
    nlp.add_pipe("doc_relations", config=config)
    return nlp


def facts(doc):
    return [(r.head.text, r.label, r.tail.text) for r in doc._.relations]


def pairs(doc):
    return {frozenset((r.head.text, r.tail.text)) for r in doc._.relations}


def names(doc):
    return [[mention.text for mention in entity.mentions] for entity in doc._.entities]


def span(doc, text, label="", kb_id="", nth=0):
    start = -1
    for _ in range(nth + 1):
        start = doc.text.index(text, start + 1)
    return doc.char_span(start, start + len(text), label=label, kb_id=kb_id)


def read_docs(path):
    return list(DocBin().from_disk(path).get_docs(spacy.vocab.Vocab()))


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)


def labelled_doc(nlp, person, firm, town):
    surname = person.split()[-1]
    doc = nlp.make_doc(f"{person} founded {firm} . It rained . {surname} lives in {town} .")
    who = Entity([span(doc, person), span(doc, surname, nth=1)], "PERSON")
    what, where = Entity([span(doc, firm)], "FIRM"), Entity([span(doc, town)], "TOWN")
    doc._.entities = [who, what, where]
    doc._.relations = [
        Relation(who, what, "founded", evidence=[span(doc, f"{person} founded {firm} .")]),
        Relation(who, what, "sits on board of"),
        Relation(who, where, "住在", evidence=[span(doc, f"{surname} lives in {town} .")]),
    ]
    return doc


def labelled_docs(nlp, count):
    choose = random.Random(0).choice
    return [labelled_doc(nlp, choose(PEOPLE), choose(FIRMS), choose(TOWNS)) for _ in range(count)]


def docred_document(title, person="Mira Okonde", firm="Talvex", town="Oslo"):
    def mention(name, sentence, start, kind):
        position = [start, start + len(name.split())]
        return {"name": name, "sent_id": sentence, "pos": position, "type": kind}

    surname = person.split()[-1]
    return {
        "title": title,
        "sents": [f"{person} founded {firm} .".split(), f"{surname} lives in {town} .".split()],
        "vertexSet": [
            [mention(person, 0, 0, "PER"), mention(surname, 1, 0, "PER")],
            [mention(firm, 0, 3, "ORG")],
            [mention(town, 1, 3, "LOC")],
        ],
        "labels": [
            {"h": 1, "t": 0, "r": "P112", "evidence": [0]},
            {"h": 0, "t": 2, "r": "P551", "evidence": [1]},
        ],
    }


def tiny_model_config(encoder, /, **settings):
    return {
        "@architectures": "spacy_docre.RelationModel.v1",
        "encoder": {
            "@architectures": "spacy_docre.TransformerEncoder.v1",
            "name": str(encoder),
            "window": 64,
            "mask_rate": 0.0,
            "learn_rate_scale": 1.0,
        },
        "graph": {"@architectures": "spacy_docre.MultiGCN.v1", "width": 8},
        "classifier": {"@architectures": "spacy_docre.PairClassifier.v1", "width": 24, "depth": 1},
        "mention_width": 32,
        **settings,
    }
