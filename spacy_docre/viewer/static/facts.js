// The documents, and their facts merged into statements.

const COLORS = 8;
const USUAL_COLORS = new Map(Object.entries({
  PER: 0, PERSON: 0, ORG: 1, LOC: 2, GPE: 2, TIME: 3, DATE: 3, MISC: 4, NUM: 5, CARDINAL: 5,
}));

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

class Corpus {
  constructor(documents) {
    this.documents = documents;
    this.nodes = new Map();
    for (const doc of documents) {
      for (const [id, [name, type, kbId]] of Object.entries(doc.nodes)) {
        if (name.length > (this.nodes.get(id)?.name.length ?? -1)) {
          this.nodes.set(id, { id, name, type, kbId });
        }
      }
      for (const fact of doc.facts) fact.doc = doc;
    }
    const nodes = [...this.nodes.values()];
    const colors = colorsFor(new Set(nodes.map((node) => node.type)));
    for (const node of nodes) node.color = colors.get(node.type);
  }

  /** One for each distinct fact in these documents, with the facts that state it. */
  statements(documents, kind) {
    const facts = documents.flatMap((doc) => doc.facts).filter((fact) => fact.kind === kind);
    const groups = groupBy(facts, (fact) => fact.head + fact.tail + fact.label);
    const statements = [...groups.values()].map((sources) => {
      sources.sort((a, b) => b.score - a.score);
      const { label, score } = sources[0];
      const [head, tail] = [sources[0].head, sources[0].tail].map((id) => this.nodes.get(id));
      const count = new Set(sources.map((fact) => fact.doc)).size;
      const words = fold([head.name, label, tail.name, head.kbId, tail.kbId].join(" "));
      return { head, label, tail, score, sources, count, words };
    });
    return statements.sort((a, b) => b.count - a.count || b.score - a.score);
  }
}

/** Well-known types always have one colour, and others take those that are left first. */
function colorsFor(types) {
  const taken = new Set([...types].map((type) => USUAL_COLORS.get(type)));
  const order = [...Array(COLORS).keys()].sort((a, b) => taken.has(a) - taken.has(b));
  let next = 0;
  const colorOf = (type) => `--c${USUAL_COLORS.get(type) ?? order[next++ % COLORS]}`;
  return new Map([...types].map((type) => [type, type ? colorOf(type) : "--plain"]));
}

/** Offsets count code points, and JavaScript's strings do not. */
function slice(doc, start, end) {
  doc.characters ??= /[\ud800-\udbff]/.test(doc.text) ? Array.from(doc.text) : doc.text;
  const part = doc.characters.slice(start, end);
  return typeof part === "string" ? part : part.join("");
}

const spansOfEntity = (entity) => [...entity.mentions, ...entity.pronouns];

/** The spans of a fact's head, of its predicate and of its tail. */
function wordsOf(fact) {
  if (fact.words) return fact.words;
  const [head, tail] = fact.entities.map((id) => spansOfEntity(fact.doc.entities[id]));
  return [head, [], tail];
}

/** The clause of the triple's sentence that has most of its words, and the fewest others. */
function clauseOf(fact, clauses) {
  const words = fact.words.flat();
  const fit = (clause) => {
    let shared = 0;
    for (const [start, end] of words) {
      for (const [from, to] of clause.spans) {
        shared += Math.max(0, Math.min(end, to) - Math.max(start, from));
      }
    }
    return shared + 1 / (2 + clause.text.length);
  };
  return clauses.reduce((best, clause) => (fit(clause) > fit(best) ? clause : best));
}
