# ruff: noqa: RUF001 (Chinese punctuation is meant)
"""`evaluate --open`, its measures, and the steps that train the Chinese models."""

import numpy as np
import pytest
import spacy
import srsly
from helpers import python
from open_helpers import parser_of

from spacy_docre.formats.open_gold import GoldSentence
from spacy_docre.grammar.zh.copies import ALSO, SLOT, clauses_in, facts_in, ids_of, tokens_of
from spacy_docre.grammar.zh.tokens import words_of
from spacy_docre.ml.copier import read_copier
from spacy_docre.scoring.statements import Attempt, score_statements

TEXT = "Mira founded Talvex and sold Orlin Bank."
CLAUSES = ["Mira founded Talvex.", "Mira sold Orlin Bank."]
BENCHIE = f"""sent_id:1\t{TEXT}
1--> Cluster 1:
Mira --> started --> Talvex
[Dr.] Mira --> founded --> [the firm] Talvex
1-->Cluster 2:
Mira --> sold --> Orlin
"""


@pytest.fixture
def evaluate(cli, tmp_path):
    def run(content, *options):
        (tmp_path / "gold").write_text(content, encoding="utf-8")
        output = tmp_path / "scores.json"
        code, _, errors = cli("evaluate", tmp_path / "gold", "--open", "-o", output, *options)
        return errors if code else srsly.read_json(output)

    return run


def test_json_lines_score_both_components_and_list_the_mistakes(evaluate, tmp_path):
    triples = [["Mira", "founded", "Talvex"], ["Mira", "bought", "Orlin Bank"]]
    row = srsly.json_dumps({"text": TEXT, "clauses": CLAUSES, "triples": triples})
    scores = evaluate(f"\ufeff{row}\r\n\r\n", "--errors", tmp_path / "errors.jsonl")
    assert [scores[key] for key in ("clause_f", "triple_f", "sari", "bleu")] == pytest.approx(
        [1, 0.5, 1, 1]
    )
    (mistake,) = srsly.read_jsonl(tmp_path / "errors.jsonl")
    assert (mistake["wrong"], mistake["missed"]) == ([["Mira", "sold", "Orlin Bank"]], triples[1:])


def test_wikisplit_and_benchie_files_are_known_by_their_content(evaluate):
    assert evaluate(f"{TEXT}\t{' <::::> '.join(CLAUSES)}")["clause_f"] == pytest.approx(1)
    assert evaluate(BENCHIE) == pytest.approx({f"benchie_{part}": 0.5 for part in "fpr"})


def test_chinese_is_known_by_its_script_and_loses_benchies_spaces(evaluate):
    parser_of("zh")
    text = " ".join("工人修好了水泵。")
    scores = evaluate(f"sent_id:1\t{text}\n1 :\n工 人 --> 修 好 [了] --> 水 泵")
    assert scores["benchie_f"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no labelled sentences"),
        ('{"text": "A."}', "gold:1: nothing to compare with"),
        ('{"text": "A.", "clauses": ["A."]}\n{"text"', "gold:2: not JSON"),
        ('{"text": "A.", "clauses": "A."}', "list of one or more texts"),
        ('{"text": "A.", "triples": [["a", "b"]]}', "[subject, predicate, object]"),
        ("A.\tB. <::::> C.\nD.", "gold:2: expected a sentence, a tab"),
        ("B. <::::> C.\tA.", "gold:1: expected a sentence, a tab"),
        ('"A."\t"B. <::::> C."', "no quotes around the columns"),
        ("sent_id:1\tA.\na --> b --> c", "gold:2: expected"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(evaluate, content, message):
    assert message in evaluate(content)


def test_options_for_relations_are_refused(evaluate):
    assert "do not go with --open" in evaluate(BENCHIE, "--by-label")


def test_matching_is_one_to_one_and_pairs_as_many_as_it_can():
    gold = GoldSentence("", triples=[("a", "b", "wxyz"), ("a", "b", "uvwx")])
    # The first prediction fits both answers, and the others only the first.
    found = [("a", "b", "wx"), ("a", "b", "yz"), ("a", "b", "yz")]
    scores = score_statements([Attempt(gold, None, found)], "en")
    assert (scores["triple_p"], scores["triple_r"]) == pytest.approx((2 / 3, 1))


def test_a_clause_matches_from_nine_tenths_of_its_characters():
    gold = GoldSentence("", clauses=["一二三四五六七八九十。"])
    near, far = (
        score_statements([Attempt(gold, [text])], "zh")["clause_f"]
        for text in ("二一三四五，六七八九百", "一二三四五六七八千百。")
    )
    assert (near, far) == pytest.approx((1, 0))


def test_sari_of_a_copy_by_hand():
    gold = GoldSentence("a b", clauses=["a c"])
    # Unigrams: add 0, keep 2/3, delete 0. Bigrams: all 0. Longer ones: nothing is due, so all 1.
    assert score_statements([Attempt(gold, ["a b"])], "en")["sari"] == pytest.approx(
        (2 / 3 + 6) / 12
    )


def test_the_choices_are_fitted_from_clauses(tmp_path):
    parser_of("zh")
    rows = [
        {
            "text": f"{who}创办了公司，后来迁往{where}。",
            "clauses": [f"{who}创办了公司。", f"{who}后来迁往{where}。"],
        }
        for who in ("林晓岚", "周远山")
        for where in ("上海", "北京")
    ]
    srsly.write_jsonl(tmp_path / "clauses.jsonl", rows)
    done = python(
        "-m", "spacy_docre.training.simplifier", "choices", tmp_path / "clauses.jsonl", tmp_path
    )
    assert done.stderr == ""
    weights = srsly.read_json(tmp_path / "weights.json")
    assert weights["start"]["w 创办"] > 0 > weights["referent"]["none bare"]
    assert weights["cut"]["r0 后来"] > 0


def test_the_copier_learns_clauses_and_triples(tmp_path):
    nlp = spacy.blank("zh")
    for word, vector in zip("林周公司", np.random.default_rng(0).normal(size=(4, 8)), strict=True):
        nlp.vocab.set_vector(word, vector.astype("float32"))
    nlp.to_disk(tmp_path / "vectors")
    text, clauses = "老师创办了公司，后来迁往上海。", ["老师创办了公司。", "老师后来迁往上海。"]
    triples = [[[[[0, 2]], [[2, 4]], [[5, 7]]]], [[[[0, 2]], [[4, 6]], [[6, 8]]]]]
    for folder in ("zh_split", "zh_wikipedia"):
        (tmp_path / folder).mkdir()
    srsly.write_jsonl(tmp_path / "zh_split/train.jsonl", [{"text": text, "clauses": clauses}])
    srsly.write_gzip_jsonl(tmp_path / "zh_wikipedia/paragraphs.jsonl.gz", [{"text": f"无。{text}"}])
    spelled = [[[0, 7], "。"], [[0, 2], [8, 15]]]
    rows = [{"sentence": 0}, {"paragraph": 0, "span": [2, 17], "clauses": spelled}]
    srsly.write_gzip_jsonl(tmp_path / "labels.gz", [row | {"triples": triples} for row in rows])
    done = python(
        *("-m", "spacy_docre.training.simplifier", "copier", tmp_path, tmp_path / "labels.gz"),
        *(tmp_path, "--vectors", tmp_path / "vectors", "--width", 64, "--passes", 80),
    )
    assert done.stderr == ""

    def written(task, text):
        words = words_of(text)
        return read_copier(tmp_path).write(task, [tokens_of(words)])[0], words

    def spelling(parts):
        return ["".join(word.text for word in part) for part in parts]

    assert spelling(clauses_in(*written("clauses", text))) == [clause[:-1] for clause in clauses]
    (fact,) = facts_in(*written("triples", clauses[1]))
    assert spelling(fact) == ["老师", "迁往", "上海"]


@pytest.mark.parametrize("empty", [0, 1, 2])
def test_a_written_triple_with_an_empty_part_is_no_fact(empty):
    words = words_of("老师创办公司")
    parts = [ids_of([word]) for word in words]
    assert len(list(facts_in([*parts[0], SLOT, *parts[1], SLOT, *parts[2]], words))) == 1
    parts[empty] = [ALSO]
    assert list(facts_in([*parts[0], SLOT, *parts[1], SLOT, *parts[2]], words)) == []
