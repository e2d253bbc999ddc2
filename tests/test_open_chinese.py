# ruff: noqa: RUF001 (Chinese punctuation is meant)
"""What Chinese sentences give."""

import re

import pytest
from open_helpers import clauses, open_pipeline, read, triples
from opencc import OpenCC

STANFORD = "斯坦福大學於1891年由時任加州參議員及州長的鐵路大亨利蘭·史丹福和他的妻子創辦"
LEMURS = "狐猴科是哺乳綱靈長目的一科,是樹棲動物,主要分布于非洲的馬達加斯加島"
TORNADO = (
    "龍卷風是在極不穩定天氣下由空氣強烈對流運動而產生的一種伴隨著高速旋轉的漏斗狀云柱的強風渦旋"
)


def test_the_papers_university():
    doc = read(STANFORD)
    assert set(clauses(doc)) == {
        "斯坦福大學於1891年創辦。",
        "斯坦福大學由利蘭·史丹福和他的妻子創辦。",
        "利蘭·史丹福時任加州參議員及州長。",
        "利蘭·史丹福是鐵路大亨。",
    }
    assert set(triples(doc)) >= {
        "斯坦福大學|創辦於|1891年",
        "利蘭·史丹福|創辦|斯坦福大學",
        "加州|州長|利蘭·史丹福",
    }


def test_the_papers_decomposition():
    assert clauses(read(LEMURS)) == [
        "狐猴科是哺乳綱靈長目的一科。",
        "狐猴科是樹棲動物。",
        "狐猴科主要分布于非洲的馬達加斯加島。",
    ]


def test_the_papers_reference():
    doc = read(TORNADO)
    assert set(clauses(doc)) == {
        "龍卷風是一種強風渦旋。",
        "龍卷風在極不穩定天氣下由空氣強烈對流運動而產生。",
        "龍卷風伴隨著高速旋轉的漏斗狀云柱。",
    }
    assert {"龍卷風|是|強風渦旋", "龍卷風|伴隨|高速旋轉的漏斗狀云柱"} <= set(triples(doc))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "林晓岚创办了Talvex，后来迁往青岚市。",
            ["林晓岚创办了Talvex。", "林晓岚后来迁往青岚市。"],
        ),
        (
            "林晓岚创办了青禾公司并收购了远川集团。",
            ["林晓岚创办了青禾公司。", "林晓岚收购了远川集团。"],
        ),
        (
            "远川集团可能收购青禾公司，并关闭其工厂。",
            ["远川集团可能收购青禾公司。", "远川集团可能关闭其工厂。"],
        ),
        ("青禾公司（简称青禾）生产水泵。", ["青禾公司生产水泵。", "青禾公司简称青禾。"]),
        ("林晓岚创办了青禾公司", ["林晓岚创办了青禾公司"]),
        ("林晓岚加入了青禾公司，或者创办了新公司。", ["林晓岚加入了青禾公司，或者创办了新公司。"]),
    ],
)
def test_clauses(text, expected):
    assert clauses(read(text)) == expected


FACTS = [
    ("林晓岚创办了青禾公司。", ["林晓岚|创办|青禾公司"]),
    ("工人修好了水泵。", ["工人|修好|水泵"]),
    ("林晓岚是化学家。", ["林晓岚|是|化学家"]),
    ("林晓岚住在青岚市。", ["林晓岚|住在|青岚市"]),
    ("青禾公司被远川集团收购了。", ["远川集团|收购|青禾公司"]),
    ("远川集团把青禾公司卖了。", ["远川集团|卖|青禾公司"]),
    ("青禾公司被卖了。", []),
    ("青岚市的市长是林晓岚。", ["青岚市|市长|林晓岚"]),
    ("林晓岚和周远是兄妹。", ["林晓岚和周远|是|兄妹"]),
    ("青禾公司生产水泵、阀门和电机。", [f"青禾公司|生产|{x}" for x in ("水泵", "阀门", "电机")]),
    (
        "林晓岚不仅创办了青禾公司，还管理远川集团。",
        ["林晓岚|创办|青禾公司", "林晓岚|管理|远川集团"],
    ),
    ("林晓岚没有加入青禾公司。", ["林晓岚|没有加入|青禾公司"]),
    ("林晓岚并未出席会议。", ["林晓岚|并未出席|会议"]),
    ("青禾公司没有被远川集团收购。", ["远川集团|没有收购|青禾公司"]),
    ("林晓岚拒绝加入青禾公司。", ["林晓岚|拒绝加入|青禾公司"]),
    ("林晓岚将加入青禾公司或远川集团。", ["林晓岚|将加入|青禾公司或远川集团"]),
    ("如果价格上涨，林晓岚就会离开上海。", ["林晓岚|如果价格上涨会离开|上海"]),
    ("周远如果辞职，就会加入远川集团。", ["周远|如果辞职会加入|远川集团"]),
    ("假如明天下雨，比赛将被取消。", ["比赛|将被取消|假如明天下雨"]),
    ("周远差点撞上一辆卡车。", ["周远|差点撞上|一辆卡车"]),
    ("林晓岚出生于青岚市。", ["林晓岚|出生于|青岚市"]),
    ("周远曾任青岚市市长。", ["周远|曾任|青岚市市长"]),
    ("据说远川集团收购了青禾公司。", ["远川集团|据说收购|青禾公司"]),
    ("林晓岚否认远川集团收购了青禾公司。", ["林晓岚|否认|远川集团收购了青禾公司"]),
    ("远川集团收购了青禾公司，消息人士称。", ["消息人士|称|远川集团收购了青禾公司"]),
    ("远川集团收购了青禾公司吗？", []),
    ("蓝海公司的创始人是陈明。", ["蓝海公司|创始人|陈明"]),
    ("陈明计划收购蓝海公司。", ["陈明|计划收购|蓝海公司"]),
    ("星河科技总部位于深圳。", ["星河科技总部|位于|深圳"]),
]


@pytest.mark.parametrize("script", [str, OpenCC("s2t").convert], ids=["simplified", "traditional"])
@pytest.mark.parametrize(("text", "expected"), FACTS)
def test_triples_keep_the_meaning_and_the_script(text, expected, script):
    assert triples(read(script(text))) == [script(triple) for triple in expected]


def test_a_claim_runs_on_past_its_commas():
    doc = read("林晓岚说，远川集团收购了青禾公司，并解雇了周远。")
    assert {triple.texts[:2] for triple in doc._.triples} == {("林晓岚", "说")}
    assert "解雇了周远" in doc._.triples[-1].object.text


LONG = "林晓岚{}在去年秋天收购位于苏州的青禾公司，{}关闭它的两家工厂。"


@pytest.mark.parametrize("link", ["并", "然后"])
@pytest.mark.parametrize("limit", ["计划", "可能", "拒绝", "据说", "声称", "否认", "希望"])
def test_a_long_sentence_never_loses_what_limits_its_verbs(limit, link):
    found = [triple.texts for triple in read(LONG.format(limit, link))._.triples]
    acts = [parts for parts in found if re.search("收购|关闭", "".join(parts))]
    assert acts
    assert all(limit in predicate for _, predicate, _ in acts)


def test_a_long_sentence_is_split_alike_alone_and_among_others():
    text = "星河科技是一家软件公司，总部位于深圳，拥有三千名员工。"
    among, *_ = open_pipeline("zh").pipe([text, STANFORD, LEMURS, TORNADO])
    assert clauses(among) == [
        "星河科技是一家软件公司。",
        "星河科技总部位于深圳。",
        "星河科技拥有三千名员工。",
    ]
    assert (clauses(among), triples(among)) == (clauses(read(text)), triples(read(text)))


def test_spaces_in_a_foreign_name_stay_and_none_are_added():
    assert triples(read("林晓岚加入了Orlin Bank。")) == ["林晓岚|加入|Orlin Bank"]
