"""The viewer, in a real browser."""

import itertools
import os
import shutil
import webbrowser
from pathlib import Path
from urllib.parse import urlparse

import pytest
from helpers import STORY
from playwright.sync_api import expect, sync_playwright
from result_helpers import HOSTILE, annotated, hostile_document, open_pipeline, two_documents

from spacy_docre import export, render

BROWSERS = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
CHROMIUM = os.environ.get("CHROMIUM") or next(BROWSERS, None)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# Cytoscape keeps its instance on the element that it draws in.
GRAPH = "document.getElementById('graph')._cyreg.cy"

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", *OFFLINE])


@pytest.fixture
def show(browser, tmp_path):
    """Opens docs, or a page's text. No page may log an error or ask for another file."""
    page = browser.new_page(viewport={"width": 1300, "height": 800}, offline=True)
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.endswith("/page.html") or faults.append(request))

    def open_page(content):
        path = tmp_path / "page.html"
        path.write_text(content if isinstance(content, str) else render(content), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert faults == []


def marked(page, class_name):
    return "".join(page.locator(f"#text .{class_name}").all_text_contents())


def drawn(page, selector="node:visible"):
    return sorted(page.evaluate(f"{GRAPH}.$('{selector}').map(n => n.data('node').name)"))


def click_in_graph(page, point):
    box = page.locator("#graph").bounding_box()
    place = page.evaluate(f"{GRAPH}.{point}")
    page.mouse.click(box["x"] + place["x"], box["y"] + place["y"])


def test_a_click_on_a_fact_lights_its_mentions_and_evidence(show):
    doc = two_documents()[0]
    page = show(doc)
    assert page.text_content("#text") == doc.text
    assert page.locator(".mention").all_text_contents() == [
        "Mira Okonde",
        "Lagos",
        "Ms Okonde",
        "Talvex",
    ]
    page.click(".fact:has-text('started')")
    assert page.locator("#text .lit").all_text_contents() == ["Mira Okonde", "Ms Okonde", "Talvex"]
    assert marked(page, "evidence") == "Ms Okonde founded Talvex."
    assert drawn(page, "node.lit") == ["Mira Okonde", "Talvex"]
    page.keyboard.press("ArrowUp")
    assert marked(page, "evidence") == "Mira Okonde was born in Lagos."
    page.keyboard.press("Escape")
    assert (marked(page, "lit"), drawn(page, "node.lit")) == ("", [])


def test_clicks_in_the_graph_and_in_the_text(show):
    page = show(two_documents()[0])
    chosen = page.locator(".fact[aria-pressed=true] .label")
    click_in_graph(page, "edges()[0].renderedMidpoint()")
    expect(chosen).to_have_text(["place of birth"])
    click_in_graph(page, "nodes().max(node => node.degree()).ele.renderedPosition()")
    expect(chosen).to_have_text(["place of birth", "started"])
    page.click(".mention:has-text('Talvex')")
    expect(chosen).to_have_text(["started"])


def test_the_slider_the_label_filter_and_the_search(show):
    page = show(two_documents())
    labels = page.locator(".fact .label")
    page.fill("#score", "0.6")
    expect(labels).to_have_text(["place of birth", "started"])
    page.click("#labels summary")
    page.get_by_label("place of birth").uncheck()
    expect(labels).to_have_text(["started"])
    assert drawn(page) == ["Mira Okonde", "Talvex"]
    page.click("#all-labels")
    page.fill("#score", "0")
    page.fill("#search", "LÁGOS talv")
    expect(labels).to_have_text(["near"])
    expect(page.locator("#count")).to_have_text("1 of 3 relations")
    page.fill("#search", "(")
    expect(page.locator("#list")).to_have_text("Nothing passes the filters.")


def test_a_corpus_is_one_graph_that_leads_back_to_each_document(show):
    docs = two_documents()
    page = show(docs)
    assert drawn(page) == ["Lagos", "Mira Okonde", "Talvex", "Talvex"]
    page.click(".fact:has-text('2 documents')")
    assert page.locator(".source b").all_text_contents() == ["a", "b"]
    page.click(".source >> nth=1")
    assert marked(page, "evidence") == "MIRA\nOKONDE comes from Eko; all know it."
    page.click("#next")
    assert page.text_content("#text") == docs[0].text
    assert drawn(page) == ["Lagos", "Mira Okonde", "Talvex"]


def test_clauses_with_their_triples_and_the_word_graph(show):
    doc = open_pipeline("en")("Mira founded Talvex and sold Orlin Bank.")
    page = show(doc)
    assert page.locator("#list button").all_text_contents() == [
        doc._.clauses[0].text,
        "Mira founded Talvex",
        doc._.clauses[1].text,
        "Mira sold Orlin Bank",
    ]
    page.click(".fact:has-text('sold')")
    assert (marked(page, "lit"), marked(page, "predicate")) == ("MiraOrlin Bank", "sold")
    page.click("text=Word graph")
    assert page.locator("#words text").all_text_contents() == [token.text for token in doc]
    expect(page.locator("path[data-type=dependency]")).to_have_count(len(doc) - 1)
    page.click("#labels summary")
    page.get_by_label("self").check()
    expect(page.locator("path[data-type=self]")).to_have_count(len(doc))


def test_chinese(show):
    doc = open_pipeline("zh")("𠮷田来了。林晓岚创办了青禾公司。")
    doc._.triples = doc._.triples[-1:]
    subject, _, object_ = (part.text for part in doc._.triples[0])
    page = show(doc)
    page.click(".fact")
    assert (marked(page, "lit"), drawn(page)) == (subject + object_, sorted([subject, object_]))
    assert marked(page, "evidence") == "林晓岚创办了青禾公司。"


def chain_of(count):
    names = [f"E{i:04}" for i in range(count)]
    entities = [([name], f"TYPE{i % 11}", "") for i, name in enumerate(names)]
    relations = [(i, "under", (i - 1) // 4, 1 - i / count, names[i]) for i in range(1, count)]
    return annotated("many", " ".join(names), entities, relations)


def test_300_entities_are_all_in_view_and_no_labels_overlap(show):
    page = show(chain_of(300))
    assert len(drawn(page)) == 300
    size = page.locator("#graph").bounding_box()
    for place in page.evaluate(f"{GRAPH}.nodes().map(n => n.renderedPosition())"):
        assert 0 < place["x"] < size["width"]
        assert 0 < place["y"] < size["height"]
    label_box = "n.renderedBoundingBox({includeNodes: false, includeOverlays: false})"
    boxes = page.evaluate(f"{GRAPH}.nodes().filter(n => n.data('text')).map(n => {label_box})")
    assert len(boxes) > 30
    for a, b in itertools.combinations(boxes, 2):
        assert a["x2"] < b["x1"] or b["x2"] < a["x1"] or a["y2"] < b["y1"] or b["y2"] < a["y1"]


def test_a_graph_past_the_limit_says_so_and_any_fact_can_be_reached(show):
    page = show(chain_of(450))
    expect(page.locator("#graph-note")).to_contain_text("of 449 facts")
    assert "E0449" not in drawn(page)
    page.click(".mention:has-text('E0449')")
    assert drawn(page, "node.lit") == ["E0112", "E0449"]
    expect(page.locator(".fact[aria-pressed=true]")).to_be_in_viewport()


def test_dark_mode_follows_the_system_and_the_button(show):
    page = show(two_documents())
    ink = f"{GRAPH}.nodes()[0].style('color')"
    light = page.evaluate(ink)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    assert page.evaluate(ink) != light
    page.click("#theme")
    assert page.evaluate(ink) == light


@pytest.mark.parametrize("in_notebook", [False, True])
def test_text_stays_text(show, in_notebook):
    docs = [hostile_document(), two_documents()[0]]
    frame = show(
        f"<meta charset=utf-8>{render(docs)._repr_html_()}" if in_notebook else docs
    ).frames[-1]
    frame.click(".fact:has-text('hacked')")
    assert frame.text_content("#text") == docs[0].text
    assert frame.text_content(".fact[aria-pressed=true] .label") == HOSTILE
    frame.click("text=Word graph")
    assert frame.evaluate("[window.hacked, document.images.length]") == [None, 0]


def test_nothing_to_show(show, nlp):
    expect(show([]).locator("body")).to_contain_text("No documents.")
    page = show(nlp(""))
    expect(page.locator("#list")).to_have_text("No relations were found.")
    page.click("text=Word graph")
    expect(page.locator("#words-note")).to_contain_text("0 words")


def test_view_shows_results_as_they_are_and_processes_the_rest(show, cli, tmp_path, monkeypatch):
    export(two_documents()[0], tmp_path / "a.jsonl")
    export(two_documents()[1], tmp_path / "b.spacy")
    (tmp_path / "c.txt").write_text(STORY)
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert cli("view", tmp_path)[0] == 0
    page = show(Path(urlparse(*opened).path).read_text(encoding="utf-8"))
    assert {"started", "near"} < set(page.locator(".fact .label").all_text_contents())
    assert page.locator("option").all_text_contents()[1:] == ["a", "b", str(tmp_path / "c.txt")]
    assert cli("view", tmp_path / "a.jsonl", "-o", tmp_path / "saved.html")[0] == 0
    assert "--overwrite" in cli("view", tmp_path / "a.jsonl", "-o", tmp_path / "saved.html")[2]
    assert len(opened) == 1
