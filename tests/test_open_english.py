"""What English sentences give."""

import pytest
from open_helpers import clauses, read, triples


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Mira founded Talvex and sold Orlin Bank.",
            ["Mira founded Talvex.", "Mira sold Orlin Bank."],
        ),
        (
            "Mira not only founded Talvex but also runs it.",
            ["Mira founded Talvex.", "Mira runs it."],
        ),
        (
            "Mira, who founded Talvex, lives in Vessby.",
            ["Mira founded Talvex.", "Mira lives in Vessby."],
        ),
        ("Mira, a chemist, founded Talvex.", ["Mira is a chemist.", "Mira founded Talvex."]),
        (
            "Its founder, Mira Okonde, lives in Oslo.",
            ["Mira Okonde is Its founder.", "Mira Okonde lives in Oslo."],
        ),
        ("Talvex is a firm based in Oslo.", ["Talvex is a firm.", "Talvex is based in Oslo."]),
        (
            "Talvex hired Polish chemist Mira Okonde.",
            ["Mira Okonde is a Polish chemist.", "Talvex hired Mira Okonde."],
        ),
        (
            "Talvex may buy Orlin Bank and close its branches.",
            ["Talvex may buy Orlin Bank.", "Talvex may close its branches."],
        ),
        (
            "Although Mira likes Oslo, she lives in Vessby.",
            ["Mira likes Oslo.", "she lives in Vessby."],
        ),
        (
            "If the bank fails, Mira will leave Oslo and sell her house.",
            [
                "If the bank fails, Mira will leave Oslo.",
                "If the bank fails, Mira will sell her house.",
            ],
        ),
    ],
)
def test_long_sentences_become_simple_clauses(text, expected):
    assert clauses(read(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Mira lives in Vessby",
        "Mira and Joren are siblings.",
        "Mira joined Hale and Voss.",
        "Mira founded Talvex or sold Orlin Bank.",
        "Joren said that Mira founded Talvex and sold Orlin Bank.",
        "Nobody who joined Talvex left Oslo.",
        "Did Mira found Talvex and sell Orlin Bank?",
    ],
)
def test_what_is_simple_or_must_not_be_split_comes_back_unchanged(text):
    assert clauses(read(text)) == [text]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Talvex was founded by Mira.", ["Talvex|was founded by|Mira"]),
        ("Talvex was sold.", []),
        ("Mira is a chemist.", ["Mira|is|a chemist"]),
        ("Mira lives in Vessby.", ["Mira|lives in|Vessby"]),
        ("The workers repaired the pump.", ["The workers|repaired|the pump"]),
        ("Mira founded Talvex in 2010.", ["Mira|founded|Talvex", "Mira|founded Talvex in|2010"]),
        (
            "Mira studied law, art and music.",
            [f"Mira|studied|{x}" for x in ("law", "art", "music")],
        ),
        ("Mira and Joren are siblings.", ["Mira and Joren|are|siblings"]),
        ("Mira joined Hale and Voss.", ["Mira|joined|Hale and Voss"]),
        ("Hale and Voss hired Mira.", ["Hale and Voss|hired|Mira"]),
        ("Mira not only founded Talvex but also runs it.", ["Mira|founded|Talvex", "Mira|runs|it"]),
    ],
)
def test_plain_statements_give_their_facts(text, expected):
    assert triples(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Talvex did not buy Orlin Bank.", "Talvex|did not buy|Orlin Bank"),
        ("Talvex did not buy Orlin Bank in 2010.", "Talvex|did not buy|Orlin Bank in 2010"),
        ("No firm hired Mira.", "No firm|hired|Mira"),
        ("Neither Mira nor Joren founded Talvex.", "Neither Mira nor Joren|founded|Talvex"),
        ("Talvex failed to buy Orlin Bank.", "Talvex|failed to buy|Orlin Bank"),
        ("Talvex allegedly bribed the mayor.", "Talvex|allegedly bribed|the mayor"),
        ("Mira will join Talvex or Orlin Bank.", "Mira|will join|Talvex or Orlin Bank"),
        ("Mira founded Talvex or sold Orlin Bank.", "Mira|founded Talvex or sold|Orlin Bank"),
        (
            "Mira will leave Oslo unless Talvex pays her.",
            "Mira|will leave unless Talvex pays her|Oslo",
        ),
        (
            "If Talvex buys Orlin Bank, Mira will resign.",
            "Mira|will resign If|Talvex buys Orlin Bank",
        ),
        (
            "Joren denied that Talvex bought Orlin Bank.",
            "Joren|denied|that Talvex bought Orlin Bank",
        ),
        ("Talvex bought Orlin Bank, Joren said.", "Joren|said|Talvex bought Orlin Bank"),
        ("Talvex bought Orlin Bank, Joren claims.", "Joren|claims|Talvex bought Orlin Bank"),
        (
            "Joren said Mira founded Talvex, and she sold Orlin Bank.",
            "Joren|said|Mira founded Talvex, and she sold Orlin Bank",
        ),
    ],
)
def test_what_is_denied_supposed_or_reported_is_no_plain_fact(text, expected):
    assert triples(read(text)) == [expected]


def test_a_question_states_nothing():
    assert triples(read("Did Talvex buy Orlin Bank?")) == []
