// The facts as a list: by score, or under the clauses that they come from.

const ROWS_AT_ONCE = 200;
const MAX_SOURCES = 50;

class ListPanel {
  constructor(onSelect) {
    this.panel = byId("list");
    this.onSelect = onSelect;
    this.panel.onkeydown = (event) => {
      const side = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" };
      const neighbour = event.target[side[event.key]];
      if (!neighbour) return;
      event.preventDefault();
      neighbour.focus();
      if (neighbour.matches(".fact, .clause")) neighbour.click();
    };
  }

  /** An item is { statement }, { statement, fact } or { clause }. */
  show(items, { emptyText, lang, withSources }) {
    Object.assign(this, { items, withSources, rows: [], sources: [] });
    this.panel.lang = lang;
    fill(this.panel, items.length ? [] : [element("p", { className: "empty" }, emptyText)]);
    this.panel.scrollTop = 0;
    this.extend(ROWS_AT_ONCE);
  }

  extend(length) {
    this.more?.remove();
    for (const item of this.items.slice(this.rows.length, length)) {
      const row = item.clause ? clauseRow(item) : factRow(item);
      row.onclick = () => this.onSelect(item);
      this.rows.push(this.panel.appendChild(row));
    }
    const left = this.items.length - this.rows.length;
    const onclick = () => this.extend(this.rows.length + ROWS_AT_ONCE);
    this.more = element("button", { className: "more", onclick }, `Show more (${number(left)})`);
    if (left) this.panel.append(this.more);
  }

  /** Marks the chosen items, and lists the documents of the first. */
  select(isChosen) {
    const first = this.items.findIndex(isChosen);
    if (first >= this.rows.length) this.extend(first + ROWS_AT_ONCE);
    this.rows.forEach((row, i) => row.setAttribute("aria-pressed", isChosen(this.items[i])));
    const statement = this.withSources ? this.items[first]?.statement : undefined;
    if (statement !== this.opened || !this.sources.length) {
      for (const row of this.sources) row.remove();
      this.opened = statement;
      this.sources = (statement?.sources ?? []).slice(0, MAX_SOURCES).map((fact) => {
        const row = sourceRow(fact);
        row.onclick = () => this.onSelect({ statement, fact });
        return row;
      });
      this.rows[first]?.after(...this.sources);
    }
    reveal(this.panel, this.rows[first]);
  }
}

function factRow({ statement: { head, label, tail, score, count }, nested }) {
  const end = (node) => dot(node.color, element("b", {}, node.name));
  const relation = element("span", { className: "label" }, label);
  const row = element(
    "button",
    { className: nested ? "fact nested" : "fact" },
    element("span", {}, end(head), " ", relation, " ", end(tail)),
  );
  if (count > 1) row.append(element("small", {}, counted(count, "document")));
  if (score !== null) {
    const bar = element("span", { className: "bar" });
    bar.style.setProperty("--share", `${100 * score}%`);
    row.append(bar, element("small", {}, score.toFixed(2)));
  }
  return row;
}

function clauseRow({ clause, first }) {
  return element("button", { className: first ? "clause first" : "clause" }, clause.text);
}

function sourceRow({ doc, evidence }) {
  const sentence = evidence.length ? slice(doc, ...evidence[0]) : "";
  return element("button", { className: "source" }, element("b", {}, doc.id), sentence);
}

/** A document's clauses in order, each followed by its triples among `statements`. */
function clauseItems(doc, statements, keepsBareClause) {
  const sentences = groupBy(doc.clauses, (clause) => clause.sentence[0]);
  const triples = statements.flatMap((statement) =>
    statement.sources.map((fact) => ({ statement, fact })),
  );
  triples.sort((a, b) => a.fact.evidence[0][0] - b.fact.evidence[0][0]);
  const byClause = groupBy(triples, ({ fact }) => {
    const clauses = sentences.get(fact.evidence[0][0]);
    return clauses && clauseOf(fact, clauses);
  });
  const items = [...sentences.values()].flatMap((clauses) =>
    clauses
      .filter((clause) => byClause.has(clause) || keepsBareClause(clause))
      .flatMap((clause, place) => [
        { clause, first: place === 0 },
        ...(byClause.get(clause) ?? []).map((item) => ({ ...item, nested: true })),
      ]),
  );
  return items.concat(byClause.get(undefined) ?? []);
}
