"""Pipelines and small functions for the tests of clauses and triples."""

from functools import cache

import pytest
import spacy


def parser_of(lang):
    pytest.importorskip(f"{lang}_core_web_sm")
    return spacy.load(f"{lang}_core_web_sm")


@cache
def open_pipeline(lang):
    nlp = parser_of(lang)
    nlp.add_pipe("sentence_simplifier")
    nlp.add_pipe("open_triples")
    return nlp


def read(text):
    is_chinese = any("\u4e00" <= character <= "\u9fff" for character in text)
    return open_pipeline("zh" if is_chinese else "en")(text)


def clauses(doc):
    return [clause.text for clause in doc._.clauses]


def triples(doc):
    return ["|".join(triple.texts) for triple in doc._.triples]
