// The word graph: the words in reading order, with an arc for each edge.

const WORDS_AT_ONCE = 1500;
const ROW_HEIGHT = 92;
const WORD_FONT = 14;
const EDGE_COLORS = new Map(Object.entries({
  dependency: "--plain",
  reverse_dependency: "--c5",
  coreference: "--c4",
  adjacent_sentence: "--c6",
  self: "--c3",
}));
const edgeColor = (type) => EDGE_COLORS.get(type) ?? "--plain";

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

class WordsPanel {
  constructor(corpus) {
    this.corpus = corpus;
    this.panel = byId("words");
    const redraw = debounced(() => this.panel.offsetWidth && this.draw(), 80);
    new ResizeObserver(redraw).observe(this.panel);
  }

  show(doc, types, terms) {
    if (doc !== this.doc) this.length = WORDS_AT_ONCE;
    Object.assign(this, { doc, types, terms });
    const { words, edges } = doc.wordGraph;
    const hint = edges.dependency?.length ? "" : " Dependency edges need a pipeline with a parser.";
    byId("words-note").textContent = `${doc.id}: ${counted(words.length, "word")}.${hint}`;
    fill(byId("edge-legend"), types.map((type) => dot(edgeColor(type), type)));
    this.draw();
  }

  draw() {
    const { doc, panel } = this;
    const words = this.placedWords(panel.clientWidth);
    const height = (words.at(-1)?.y ?? 0) + 30;
    const picture = svg("svg", { width: panel.clientWidth, height, lang: doc.lang });
    this.types.forEach((type, place) => {
      const tip = painted(svg("path", { d: "M0 0L6 3L0 6z" }), edgeColor(type));
      const size = { markerWidth: 6, markerHeight: 6, markerUnits: "userSpaceOnUse" };
      const anchor = { refX: 5, refY: 3, orient: "auto" };
      picture.append(svg("marker", { id: `tip${place}`, ...anchor, ...size }, tip));
      for (const [from, to] of doc.wordGraph.edges[type].map((edge) => edge.map((i) => words[i]))) {
        if (!from || !to) continue;
        const arc = svg("path", { d: arcBetween(from, to), "marker-end": `url(#tip${place})` });
        arc.dataset.type = type;
        arc.classList.toggle("far", from.y !== to.y);
        picture.append(painted(arc, edgeColor(type)));
        for (const word of [from, to]) word.linked.push(arc, from.label, to.label);
      }
    });
    for (const { label, linked } of words) {
      label.onmouseenter = label.onmouseleave = ({ type }) => {
        picture.classList.toggle("focused", type === "mouseenter");
        for (const part of [label, ...linked]) part.classList.toggle("lit", type === "mouseenter");
      };
      picture.append(label);
    }
    const left = doc.wordGraph.words.length - words.length;
    const onclick = () => {
      this.length += WORDS_AT_ONCE;
      this.draw();
    };
    const more = element("button", { className: "more", onclick }, `Show more (${number(left)})`);
    fill(panel, left ? [picture, more] : [picture]);
  }

  /** Rows end where they are full, and after each sentence. */
  placedWords(width) {
    const { doc } = this;
    const colors = new Map();
    for (const entity of Object.values(doc.entities)) {
      const { color } = this.corpus.nodes.get(entity.node);
      for (const [start, end] of spansOfEntity(entity)) {
        for (let place = start; place < end; place++) colors.set(place, color);
      }
    }
    const margin = 24;
    let [left, y] = [margin, ROW_HEIGHT];
    return doc.wordGraph.words.slice(0, this.length).map(([start, end]) => {
      const text = shortened(slice(doc, start, end), WORD_FONT, width / 2);
      const room = widthOf(text, WORD_FONT) * (colors.has(start) ? 1.12 : 1) + 14;
      if (left + room > width - margin) [left, y] = [margin, y + ROW_HEIGHT];
      const x = left + room / 2;
      left = /^[.!?。！？]$/.test(text) ? Infinity : left + room;
      const label = svg("text", { x, y, "text-anchor": "middle" }, text);
      if (colors.has(start)) painted(label, colors.get(start)).classList.add("entity");
      label.classList.toggle("found", this.terms.some((term) => fold(text).includes(term)));
      return { x, y, label, linked: [] };
    });
  }
}

function arcBetween(from, to) {
  const [above, below] = [-17, 7];
  if (from === to) return `M${from.x - 3} ${from.y + below}c-9 15 15 15 6 0`;
  if (from.y === to.y) {
    const y = from.y + above;
    const top = y - Math.min(78, 4.2 * Math.sqrt(Math.abs(to.x - from.x)));
    const x = from.x + 4 * Math.sign(to.x - from.x);
    return `M${x} ${y}C${x} ${top} ${to.x} ${top} ${to.x} ${y}`;
  }
  const down = to.y > from.y;
  const [y1, y2] = [from.y + (down ? below : above), to.y + (down ? above : below)];
  const bend = down ? 45 : -45;
  return `M${from.x} ${y1}C${from.x} ${y1 + bend} ${to.x} ${y2 - bend} ${to.x} ${y2}`;
}
