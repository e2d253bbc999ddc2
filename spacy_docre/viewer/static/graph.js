// The graph of facts. Marks and labels keep their size on screen, as on a map.

const MAX_NODES = 400;
const MAX_EDGES = 1500;
const NODE_FONT = 12;
const EDGE_FONT = 11;
const MAX_LABEL_WIDTH = 170;
const MAX_FIT_ZOOM = 1.5;
const BEND = 36;
const FAR_ZOOM = 0.3;

const pairOf = (statement) => `${statement.head.id}-${statement.tail.id}`;

class GraphPanel {
  constructor({ onNode, onStatements, onNothing }) {
    this.panel = byId("graph");
    this.chosen = new Set();
    const cy = (this.cy = cytoscape({
      container: this.panel,
      minZoom: 0.03,
      maxZoom: 5,
      autounselectify: true,
      boxSelectionEnabled: false,
    }));
    cy.on("tap", ({ target }) => {
      if (target === cy) onNothing();
      else if (target.isNode()) onNode(target.id());
      else onStatements(target.data("statements"));
    });
    cy.on("mouseover mouseout", "*", ({ target, type }) => {
      const over = type === "mouseover";
      const labels = target.data("statements")?.map((statement) => statement.label).join("\n");
      this.panel.style.cursor = over ? "pointer" : "";
      this.panel.title = over ? (labels ?? target.data("node").name) : "";
    });
    cy.on("dragfree", () => this.relabel());
    cy.on("zoom", debounced(() => cy.zoom() === this.labelledZoom || this.relabel(), 80));
    new ResizeObserver(debounced(() => this.fit(), 80)).observe(this.panel);
    byId("fit").onclick = () => this.fit();
    byId("arrange").onclick = () => {
      this.show(this.statements, { fresh: true });
      onNothing();
    };
    byId("zoom-in").onclick = () => this.zoomBy(1.4);
    byId("zoom-out").onclick = () => this.zoomBy(1 / 1.4);
  }

  /**
   * Nodes stay where they are while a filter only hides some, unless `fresh` is set.
   * The `select` that must follow gives them their look.
   */
  show(statements, { fresh = false, pinned = [] } = {}) {
    const { cy } = this;
    this.statements = statements;
    const drawn = bestConnected(statements, pinned);
    const pairs = groupBy(drawn, pairOf);
    fresh ||= [...pairs.keys()].some((id) => !cy.hasElementWithId(id));
    if (fresh) this.build(pairs);
    cy.batch(() => {
      cy.edges().forEach((edge) => {
        edge.data("statements", pairs.get(edge.id()) ?? []);
        edge.toggleClass("hidden", !pairs.has(edge.id()));
      });
      cy.nodes().forEach((node) => {
        node.toggleClass("hidden", node.connectedEdges().every((edge) => edge.hasClass("hidden")));
      });
    });
    const note = byId("graph-note");
    note.hidden = drawn.length === statements.length;
    note.textContent =
      `Showing ${number(drawn.length)} of ${counted(statements.length, "fact")}, ` +
      "around the best-connected entities. Search or filter to see others.";
    if (fresh) this.fit();
  }

  build(pairs) {
    const { cy } = this;
    const edges = [...pairs].map(([id, [{ head, tail }]]) => {
      return { id, source: head.id, target: tail.id };
    });
    const ends = new Set([...pairs.values()].flatMap(([{ head, tail }]) => [head, tail]));
    const nodes = [...ends].map((node) => ({ id: node.id, node }));
    cy.elements().remove();
    cy.style([{ selector: "node", style: { width: 50, height: 30 } }]);
    cy.add([...nodes, ...edges].map((data) => ({ data })));
    cy.resize();
    arrange(cy.elements(), cy.width() / cy.height() || 1);
  }

  /** Lights up statements, or a node with all of its own, and dims the rest. */
  select({ statements = [], node }) {
    const { cy } = this;
    if (statements.some((statement) => !this.draws(statement))) {
      this.show(this.statements, { pinned: statements });
    }
    this.chosen = new Set(statements);
    const ids = new Set(statements.map(pairOf));
    const edges = cy.edges().filter((edge) => ids.has(edge.id()));
    const lit = edges.union(edges.connectedNodes()).union(cy.getElementById(node ?? ""));
    cy.batch(() => {
      cy.elements().removeClass("lit").toggleClass("dim", lit.nonempty());
      lit.addClass("lit").removeClass("dim");
    });
    if (lit.nonempty()) {
      const { x1, y1, w, h } = extentOf(lit.nodes());
      const view = cy.extent();
      const outside = x1 < view.x1 || y1 < view.y1 || x1 + w > view.x2 || y1 + h > view.y2;
      const tiny = Math.max(w, h) * cy.zoom() < 90;
      if (outside || tiny) {
        this.fit(lit.nodes(), Math.max(cy.zoom(), 1));
        this.movedToSelection = true;
      }
    } else if (this.movedToSelection) {
      this.movedToSelection = false;
      this.fit();
    }
    this.relabel();
  }

  draws(statement) {
    return this.cy.getElementById(pairOf(statement)).data("statements")?.includes(statement);
  }

  fit(nodes = this.cy.nodes().not(".hidden"), maxZoom = MAX_FIT_ZOOM) {
    const { cy } = this;
    cy.resize();
    if (nodes.empty() || !this.panel.offsetWidth) return;
    const { x1, y1, w, h } = extentOf(nodes);
    const room = Math.min((cy.width() - MAX_LABEL_WIDTH) / (w || 1), (cy.height() - 110) / (h || 1));
    const zoom = Math.max(cy.minZoom(), Math.min(maxZoom, room));
    const x = cy.width() / 2 - zoom * (x1 + w / 2);
    const y = cy.height() / 2 - zoom * (y1 + h / 2) - 10;
    cy.viewport({ zoom, pan: { x, y } });
  }

  zoomBy(factor) {
    const { cy } = this;
    const renderedPosition = { x: cy.width() / 2, y: cy.height() / 2 };
    cy.zoom({ level: cy.zoom() * factor, renderedPosition });
  }

  /** Gives labels to what is lit, then to hubs, then to edges, wherever there is room. */
  relabel() {
    const { cy } = this;
    const zoom = (this.labelledZoom = cy.zoom());
    const taken = [];
    const claim = (boxes, force) => {
      const free = force || !boxes.some((box) => taken.some((other) => overlap(box, other)));
      if (free) taken.push(...boxes);
      return free;
    };
    const shown = cy.elements().not(".hidden");
    const nodes = shown.nodes().sort((a, b) => b.degree() - a.degree());
    const few = shown.filter(".lit").length <= 3;
    // From afar, labels cover other nodes, so fewer are shown.
    const air = zoom < FAR_ZOOM ? 11 : 0;

    const labelNode = (node) => {
      const text = shortened(node.data("node").name, NODE_FONT, MAX_LABEL_WIDTH);
      const { x, y } = node.renderedPosition();
      const [w, h] = [widthOf(text, NODE_FONT) + 6 + 2 * air, 16 + 2 * air];
      const gap = node.data("size") / 2 + 1 - air;
      const [below, above] = [y + gap, y - gap - h].map((top) => [{ x: x - w / 2, y: top, w, h }]);
      const side = claim(below) ? "bottom" : claim(above, few && node.hasClass("lit")) && "top";
      node.data({ text: side ? text : "", side: side || "bottom" });
    };
    const labelEdge = (edge) => {
      const statements = edge.data("statements");
      const best = statements.find((statement) => this.chosen.has(statement)) ?? statements[0];
      const [from, to] = [edge.source(), edge.target()].map((node) => node.renderedPosition());
      const length = Math.hypot(to.x - from.x, to.y - from.y);
      const forced = few && edge.hasClass("lit");
      const room = forced ? Math.max(length - 70, 80) : length - 55;
      const more = statements.length > 1 ? ` +${statements.length - 1}` : "";
      const fits = (text) =>
        claim(boxesAlong(middleOf(edge, from, to), from, to, widthOf(text, EDGE_FONT)), forced);
      const widths = [room, 0.6 * room].filter((width) => width > 40);
      const texts = widths.map((width) => shortened(best.label, EDGE_FONT, width) + more);
      edge.data("text", texts.find(fits) ?? "");
    };

    const shrink = Math.min(1, 0.35 + zoom);
    cy.batch(() => {
      nodes.forEach((node) => {
        node.data("size", shrink * Math.min(30, 7 + 3.5 * Math.sqrt(node.degree())));
      });
      shown.data("text", "");
      const bright = nodes.not(".dim");
      if (!air) bright.forEach((node) => void claim([boxAround(node)], true));
      bright.forEach(labelNode);
      shown.edges(air ? ".lit" : undefined).not(".dim").forEach(labelEdge);
      nodes.filter(".dim").forEach(labelNode);
    });
    cy.style(graphStyle(zoom, shrink));
  }
}

/** All statements, or where they are too many, those around the best-connected nodes. */
function bestConnected(statements, pinned) {
  const degrees = new Map();
  for (const { head, tail } of statements) {
    for (const node of [head, tail]) degrees.set(node, (degrees.get(node) ?? 0) + 1);
  }
  if (degrees.size <= MAX_NODES && statements.length <= MAX_EDGES) return statements;
  const weight = ({ head, tail }) => Math.min(degrees.get(head), degrees.get(tail));
  const ranked = [...statements].sort((a, b) => b.count - a.count || weight(b) - weight(a));
  const [nodes, kept] = [new Set(), new Set()];
  for (const statement of pinned.concat(ranked)) {
    const added = !nodes.has(statement.head) + !nodes.has(statement.tail);
    if (nodes.size + added > MAX_NODES || kept.size === MAX_EDGES) continue;
    nodes.add(statement.head).add(statement.tail);
    kept.add(statement);
  }
  return statements.filter((statement) => kept.has(statement));
}

function shortened(text, size, width) {
  const full = widthOf(text, size);
  if (full <= width) return text;
  const characters = Array.from(text);
  const length = Math.floor((characters.length * (width - size)) / full);
  return `${characters.slice(0, length).join("").trimEnd()}…`;
}

/** Two edges between the same nodes bend apart, which leaves room for both labels. */
function middleOf(edge, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const bends = edge.parallelEdges().not(".hidden").length > 1;
  const bend = bends ? (edge.cy().zoom() * BEND) / 4 / Math.hypot(dx, dy) : 0;
  return { x: from.x + dx / 2 + dy * bend, y: from.y + dy / 2 - dx * bend };
}

function boxAround(node) {
  const [{ x, y }, size] = [node.renderedPosition(), node.data("size")];
  return { x: x - size / 2, y: y - size / 2, w: size, h: size };
}

/** Small squares that cover a slanted label. */
function boxesAlong(middle, from, to, width) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const boxes = [];
  for (let step = -width / 2; step <= width / 2; step += 8) {
    const [x, y] = [middle.x + step * Math.cos(angle), middle.y + step * Math.sin(angle)];
    boxes.push({ x: x - 5, y: y - 5, w: 10, h: 10 });
  }
  return boxes;
}

function graphStyle(zoom, shrink) {
  const theme = getComputedStyle(document.documentElement);
  const colors = new Map();
  const color = (name) => {
    if (!colors.has(name)) colors.set(name, theme.getPropertyValue(name).trim());
    return colors.get(name);
  };
  const size = (node) => (node.data("size") ?? 1) / zoom;
  const label = {
    label: (item) => item.data("text") ?? "",
    "font-family": FONT.replaceAll('"', ""),
    "text-outline-color": color("--panel"),
    "text-outline-width": 2 / zoom,
    "text-events": "yes",
    "overlay-opacity": 0,
  };
  const rules = {
    node: {
      ...label,
      width: size,
      height: size,
      "background-color": (node) => color(node.data("node").color),
      "border-color": color("--panel"),
      "border-width": (1.5 * shrink) / zoom,
      color: color("--ink"),
      "font-size": NODE_FONT / zoom,
      "text-valign": (node) => node.data("side") ?? "bottom",
      "text-margin-y": (node) => (node.data("side") === "top" ? -2 : 3) / zoom,
      "z-index": (node) => (node.data("text") ? 2 : 1),
    },
    edge: {
      ...label,
      width: (1.2 * shrink) / zoom,
      "curve-style": "bezier",
      "control-point-step-size": BEND,
      "line-color": color("--edge"),
      "target-arrow-color": color("--edge"),
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.8,
      color: color("--muted"),
      "font-size": EDGE_FONT / zoom,
      "text-rotation": "autorotate",
      "z-index": (edge) => (edge.data("text") ? 2 : 1),
    },
    "edge.lit": {
      width: 1.8 / zoom,
      "line-color": color("--accent"),
      "target-arrow-color": color("--accent"),
      color: color("--accent"),
      "z-index": 3,
    },
    "node.lit": { "font-weight": "bold", "z-index": 3 },
    ".dim": { opacity: 0.42 },
    ".hidden": { display: "none" },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
