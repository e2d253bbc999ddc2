// Small helpers. Users' text reaches the page only as text nodes.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Unlike replaceChildren, it takes any number of children. */
function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}

function painted(target, color, property = "--color") {
  target.style.setProperty(property, `var(${color})`);
  return target;
}

const dot = (color, child) => painted(element("span", { className: "dot" }, child), color);

/** Scrolls one panel. scrollIntoView would also move a notebook around the page. */
function reveal(panel, target) {
  if (!target) return;
  const top = target.offsetTop - panel.scrollTop;
  if (top < 0 || top + target.offsetHeight > panel.clientHeight) {
    panel.scrollTop = target.offsetTop - panel.clientHeight / 4;
  }
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const ruler = document.createElement("canvas").getContext("2d");
const FONT = getComputedStyle(document.body).fontFamily;

function widthOf(text, size) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

function debounced(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
