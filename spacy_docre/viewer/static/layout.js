// Places the nodes: each connected part by forces, and then the parts side by side.

const EDGE_LENGTH = 130;
const MAX_STRETCH = 1.5;
const PART_GAP = { x: 130, y: 70 };

function arrange(elements, aspect) {
  const parts = elements.components().sort((a, b) => b.length - a.length);
  withSeededRandom(() => parts.forEach((part) => arrangePart(part, aspect)));
  const boxes = parts.map((part) => {
    const { x1, y1, w, h } = extentOf(part.nodes());
    return { nodes: part.nodes(), x1, y1, w: w + PART_GAP.x, h: h + PART_GAP.y };
  });
  if (!boxes.length) return;
  const area = boxes.reduce((sum, box) => sum + box.w * box.h, 0);
  const least = Math.max(Math.sqrt(area * aspect), ...boxes.map((box) => box.w));
  const [best] = [1, 1.1, 1.2, 1.35, 1.5]
    .map((share) => pack(boxes, least * share))
    .sort((a, b) => Math.max(a.w, a.h * aspect) - Math.max(b.w, b.h * aspect));
  boxes.forEach(({ nodes, x1, y1 }, i) => {
    nodes.shift({ x: best.corners[i].x - x1, y: best.corners[i].y - y1 });
  });
  // A little stretching fills the panel, which leaves more room for labels.
  const { w, h } = extentOf(elements.nodes());
  const [wider, taller] = [(h * aspect) / w, w / aspect / h].map((factor) =>
    Math.max(1, Math.min(MAX_STRETCH, factor || 1)),
  );
  elements.nodes().positions((node) => {
    const { x, y } = node.position();
    return { x: x * wider, y: y * taller };
  });
}

function arrangePart(part, aspect) {
  const nodes = part.nodes();
  if (nodes.length <= 2) {
    nodes.positions((_, i) => ({ x: 1.2 * EDGE_LENGTH * i, y: 0 }));
    return;
  }
  // Edges between hubs are longer, which leaves room for the hubs' other neighbours.
  const crowd = (edge) => Math.min(edge.source().degree(), edge.target().degree());
  part.layout({
    name: "fcose",
    quality: "proof",
    animate: false,
    fit: false,
    packComponents: false,
    nodeRepulsion: 40000,
    idealEdgeLength: (edge) => EDGE_LENGTH * (0.75 + 0.2 * Math.sqrt(crowd(edge))),
    edgeElasticity: 0.25,
    gravity: 0.15,
    numIter: nodes.length > 100 ? 600 : 2500,
  }).run();
  const { w, h } = extentOf(nodes);
  const turned = (node) => ({ x: node.position("y"), y: node.position("x") });
  if (w > h !== aspect > 1) nodes.positions(turned);
}

function extentOf(nodes) {
  const [xs, ys] = ["x", "y"].map((axis) => nodes.map((node) => node.position(axis)));
  const [x1, y1] = [Math.min(...xs), Math.min(...ys)];
  return { x1, y1, w: Math.max(...xs) - x1, h: Math.max(...ys) - y1 };
}

/** Puts each box at the highest free corner that the boxes before it have left. */
function pack(boxes, width) {
  const placed = [];
  const free = [{ x: 0, y: 0 }];
  let bottom = 0;
  for (const { w, h } of boxes) {
    const fits = ({ x, y }) =>
      x + w <= width && !placed.some((box) => overlap(box, { x, y, w, h }));
    const { x, y } = free.sort((a, b) => a.y - b.y || a.x - b.x).find(fits) ?? { x: 0, y: bottom };
    placed.push({ x, y, w, h });
    free.push({ x: x + w, y }, { x, y: y + h });
    bottom = Math.max(bottom, y + h);
  }
  return { corners: placed, w: Math.max(...placed.map((box) => box.x + box.w)), h: bottom };
}

const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;

/** The layout takes no seed, and a page should look the same each time that it is opened. */
function withSeededRandom(action) {
  const random = Math.random;
  let state = 1;
  Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  try {
    action();
  } finally {
    Math.random = random;
  }
}
