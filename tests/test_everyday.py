"""The bundled model on text that is no encyclopedia entry."""

import textwrap
from statistics import mean

import pytest
from helpers import ARTICLE, ROOT, facts, pairs

from spacy_docre.training.case_scores import judge
from spacy_docre.training.cases import read_cases


@pytest.mark.parametrize("which", ["nlp", "stock_nlp"])
def test_finds_what_is_stated_and_little_else(which, request):
    cases = list(read_cases(ROOT / "data/everyday/dev.txt"))
    verdicts = list(judge(request.getfixturevalue(which), cases))
    assert mean(verdict.asserted for verdict in verdicts if verdict.stated) >= 0.85
    assert mean(verdict.asserted for verdict in verdicts if not verdict.stated) <= 0.15


def test_a_denied_fact_is_not_asserted(nlp):
    assert ("Orlin Bank", "owned by", "Talvex") in facts(nlp("Talvex bought Orlin Bank."))
    assert facts(nlp("Talvex did not buy Orlin Bank.")) == []
    assert pairs(nlp("Mira not only founded Talvex but also runs it.")) == {
        frozenset(("Mira", "Talvex"))
    }


def test_a_heading_is_no_part_of_the_name_below_it(nlp):
    doc = nlp("Talvex\nMira Okonde founded the firm in Oslo, and has run it ever since.")
    assert [entity.text for entity in doc._.entities] == ["Talvex", "Mira Okonde", "Oslo"]


@pytest.mark.parametrize("width", [40, 60, 72, 80])
def test_hard_wraps_change_no_score(nlp, width):
    paragraphs = [" ".join(paragraph.split()) for paragraph in ARTICLE.split("\n\n")]
    wrapped = [textwrap.fill(text, width, break_on_hyphens=False) for text in paragraphs]
    plain, wrapped = (nlp("\n\n".join(parts))._.relations for parts in (paragraphs, wrapped))
    assert [(r.label, r.score) for r in wrapped] == [(r.label, r.score) for r in plain]
