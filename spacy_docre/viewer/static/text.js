// A document's text, with its entities marked.

const MAX_SEARCH_MARKS = 2000;

class TextPanel {
  constructor(corpus, onNode) {
    this.corpus = corpus;
    this.panel = byId("text");
    this.panel.onclick = ({ target }) => {
      if (target.dataset.node && getSelection().isCollapsed) onNode(target.dataset.node);
    };
  }

  /** The text is cut at every edge of a span, so that spans may nest and overlap. */
  show(doc) {
    if (doc === this.doc) return;
    this.doc = doc;
    const entities = Object.values(doc.entities);
    const spans = [
      entities.flatMap(spansOfEntity),
      doc.facts.flatMap((fact) => [...fact.evidence, ...(fact.words ?? []).flat()]),
      doc.clauses.flatMap((clause) => [clause.sentence, ...clause.spans]),
    ];
    const cuts = [...new Set([0, ...spans.flat(2)])].sort((a, b) => a - b);
    this.placeOf = new Map(cuts.map((cut, place) => [cut, place]));
    this.parts = cuts.map((cut, place) => element("span", {}, slice(doc, cut, cuts[place + 1])));
    this.lit = [];
    this.markMentions(entities);
    this.panel.lang = doc.lang;
    fill(this.panel, this.parts);
    this.panel.scrollTop = 0;
    const title = /^\d+$/.test(doc.id) ? `Document ${doc.id}` : doc.id;
    Object.assign(byId("text-title"), { textContent: title, title });
    const nodes = entities.map((entity) => this.corpus.nodes.get(entity.node));
    const types = new Map(nodes.filter((node) => node.type).map((node) => [node.type, node.color]));
    fill(byId("legend"), [...types].map(([type, color]) => dot(color, type)));
  }

  markMentions(entities) {
    const marks = entities.flatMap(({ node, mentions, pronouns }) => [
      ...mentions.map((span) => ({ node, span, className: "mention" })),
      ...pronouns.map((span) => ({ node, span, className: "pronoun" })),
    ]);
    // Long ones first, so that a nested mention stays on top.
    marks.sort((a, b) => b.span[1] - b.span[0] - (a.span[1] - a.span[0]));
    for (const { node, span, className } of marks) {
      const { name, type, kbId, color } = this.corpus.nodes.get(node);
      const title = [name, type, kbId].filter(Boolean).join(" · ");
      for (const part of this.partsOf(span)) {
        painted(Object.assign(part, { className, title }), color).dataset.node = node;
      }
    }
  }

  partsOf([start, end]) {
    return this.parts.slice(this.placeOf.get(start), this.placeOf.get(end));
  }

  /** Each mark has spans, a class name and perhaps a colour. The first is scrolled to. */
  light(marks) {
    for (const part of this.lit) part.classList.remove("lit", "evidence", "predicate");
    this.lit = [];
    for (const { spans, className, color } of marks) {
      for (const part of spans.flatMap((span) => this.partsOf(span))) {
        part.classList.add(className);
        if (color) painted(part, color, "--lit");
        this.lit.push(part);
      }
    }
    this.panel.classList.toggle("focused", this.lit.length > 0);
    reveal(this.panel, this.lit[0]);
  }

  /** Marks the search terms, in browsers that can do so without changing the elements. */
  find(query) {
    if (!CSS.highlights) return;
    const found = new Highlight();
    const terms = query.split(/\s+/).filter(Boolean);
    const escaped = terms.map((term) => term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    const pattern = new RegExp(escaped.join("|"), "gi");
    for (const { firstChild: text } of terms.length ? this.parts : []) {
      for (const match of text.data.matchAll(pattern)) {
        if (found.size >= MAX_SEARCH_MARKS) break;
        const range = new Range();
        range.setStart(text, match.index);
        range.setEnd(text, match.index + match[0].length);
        found.add(range);
      }
    }
    CSS.highlights.set("found", found);
  }
}
