// Holds what is chosen, and keeps the controls and the panels in step.

const MAX_LABEL_CHOICES = 500;

class App {
  constructor(documents) {
    this.corpus = new Corpus(documents);
    this.documents = documents;
    const hasRelations = documents.some((doc) => !doc.open || doc.facts[0]?.kind === "relation");
    this.mode = hasRelations ? "relation" : "triple";
    this.tabs = { relation: hasRelations, triple: documents.some((doc) => doc.open) };
    // These two edge types repeat what the others show.
    const hiddenEdges = new Set(["reverse_dependency", "self"]);
    this.hiddenLabels = { relation: new Set(), triple: new Set(), words: hiddenEdges };

    const onNode = (node) => this.select({ node });
    this.text = new TextPanel(this.corpus, onNode);
    this.words = new WordsPanel(this.corpus);
    this.list = new ListPanel(({ statement, fact, clause }) =>
      this.select(clause ? { clause } : { statements: [statement], fact }),
    );
    this.graph = new GraphPanel({
      onNode,
      onStatements: (statements) => this.select({ statements }),
      onNothing: () => this.select({}),
    });
    this.wirePicker();
    this.wireFilters();
    this.text.show(documents[0]);
    this.load();
  }

  wirePicker() {
    const scope = byId("scope");
    const names = [`All ${counted(this.documents.length, "document")}`];
    fill(scope, names.concat(this.documents.map((doc) => doc.id)).map((name) => new Option(name)));
    byId("picker").hidden = this.documents.length === 1;
    const go = (place) => {
      scope.selectedIndex = place;
      this.load();
    };
    scope.onchange = () => this.load();
    byId("previous").onclick = () => go(scope.selectedIndex - 1);
    byId("next").onclick = () => go(scope.selectedIndex + 1);
    for (const tab of byId("tabs").children) {
      tab.onclick = () => {
        this.mode = tab.dataset.mode;
        this.load();
      };
    }
  }

  wireFilters() {
    const showLabels = (all) => {
      this.hiddenLabels[this.mode] = new Set(all ? [] : this.labelCounts.keys());
      this.listLabels();
      this.filter();
    };
    byId("all-labels").onclick = () => showLabels(true);
    byId("no-labels").onclick = () => showLabels(false);
    byId("search").oninput = debounced(() => this.filter(true), 150);
    byId("score").oninput = debounced(() => this.filter(), 15);
    byId("clear").onclick = () => this.select({});
    addEventListener("pointerdown", ({ target }) => {
      if (!byId("labels").contains(target)) byId("labels").open = false;
    });
    addEventListener("keydown", (event) => {
      if (event.key === "/" && event.target !== byId("search")) {
        event.preventDefault();
        byId("search").focus();
      } else if (event.key === "Escape") {
        byId("labels").open = false;
        if (this.mode !== "words") this.select({});
      }
    });
  }

  /** After a change of document or tab. */
  load() {
    const place = byId("scope").selectedIndex;
    this.scope = place ? [this.documents[place - 1]] : this.documents;
    if (place) this.text.show(this.scope[0]);
    byId("previous").disabled = place === 0;
    byId("next").disabled = place === this.documents.length;
    document.title = this.scope.length === 1 ? this.scope[0].id : byId("scope").value;

    const { wordGraph } = this.text.doc;
    const tabs = { ...this.tabs, words: Boolean(wordGraph) };
    if (!tabs[this.mode]) this.mode = tabs.relation ? "relation" : "triple";
    for (const tab of byId("tabs").children) {
      tab.hidden = !tabs[tab.dataset.mode];
      tab.setAttribute("aria-selected", tab.dataset.mode === this.mode);
    }
    const inWords = this.mode === "words";
    for (const panel of document.querySelectorAll("section")) {
      panel.hidden = (panel.id === "words-panel") !== inWords;
    }
    byId("score-filter").hidden = this.mode !== "relation";

    this.statements = this.corpus.statements(this.scope, this.mode);
    const groups = inWords
      ? Object.entries(wordGraph.edges)
      : [...groupBy(this.statements, (s) => s.label)].sort((a, b) => b[1].length - a[1].length);
    this.labelCounts = new Map(groups.map(([label, members]) => [label, members.length]));
    this.listLabels();
    this.filter(true);
  }

  listLabels() {
    const hidden = this.hiddenLabels[this.mode];
    const choices = [...this.labelCounts].slice(0, MAX_LABEL_CHOICES).map(([label, count]) => {
      const box = element("input", { type: "checkbox", checked: !hidden.has(label) });
      box.onchange = () => {
        if (!hidden.delete(label)) hidden.add(label);
        this.filter();
      };
      const texts = [element("span", {}, label), element("small", {}, number(count))];
      return element("label", {}, box, ...texts);
    });
    fill(byId("label-list"), choices);
  }

  filter(fresh = false) {
    const hidden = this.hiddenLabels[this.mode];
    const labels = [...this.labelCounts.keys()].filter((label) => !hidden.has(label));
    const title = { relation: "Labels", triple: "Predicates", words: "Edge types" }[this.mode];
    const all = this.labelCounts.size;
    byId("labels").firstElementChild.textContent =
      labels.length < all ? `${title}: ${number(labels.length)} of ${number(all)}` : title;
    const terms = fold(byId("search").value).split(/\s+/).filter(Boolean);
    if (this.mode === "words") {
      this.words.show(this.text.doc, labels, terms);
      return;
    }

    const lowest = byId("score").valueAsNumber;
    document.querySelector("output").value = lowest.toFixed(2);
    const matches = (words) => terms.every((term) => words.includes(term));
    this.shown = this.statements.filter(
      ({ score, label, words }) => (score ?? 1) >= lowest && !hidden.has(label) && matches(words),
    );
    const [shown, total] = [this.shown.length, this.statements.length];
    byId("count").textContent =
      (shown < total ? `${number(shown)} of ` : "") + counted(total, this.mode);

    const single = this.scope.length === 1;
    const keepsBareClause = (clause) => labels.length === all && matches(fold(clause.text));
    const items = single && this.mode === "triple"
      ? clauseItems(this.scope[0], this.shown, keepsBareClause)
      : this.shown.map((statement) => ({ statement }));
    const emptyText = total ? "Nothing passes the filters." : `No ${this.mode}s were found.`;
    this.list.show(items, { emptyText, lang: this.text.doc.lang, withSources: !single });
    this.graph.show(this.shown, { fresh });
    this.select({});
  }

  /** A selection is a node, a clause, or statements with perhaps the one source to show. */
  select({ node, clause, statements = [], fact }) {
    const isChosen = (item) =>
      item.clause
        ? item.clause === clause
        : statements.includes(item.statement) && (!fact || !item.fact || item.fact === fact);
    const own = node ? this.shown.filter((s) => s.head.id === node || s.tail.id === node) : [];
    const sources = fact ? [fact] : [...statements, ...own].flatMap((s) => s.sources);
    const stays = sources.some(({ doc }) => doc === this.text.doc) || node in this.text.doc.nodes;
    if (sources.length && !stays) this.text.show(sources[0].doc);
    const facts = sources.filter(({ doc }) => doc === this.text.doc);

    if (clause) {
      this.text.light([
        { spans: [clause.sentence], className: "evidence" },
        { spans: clause.spans, className: "predicate" },
      ]);
    } else {
      this.text.light(node ? this.marksOfNode(node, facts) : this.marksOfFacts(facts));
    }
    this.text.find(byId("search").value);
    const chosen = new Set(own);
    this.list.select(node ? (item) => chosen.has(item.statement) : isChosen);
    this.graph.select({ statements: [...statements, ...own], node });
    byId("clear").hidden = !node && !clause && !statements.length;
  }

  marksOfFacts(facts) {
    return facts.flatMap((fact) => {
      const [head, predicate, tail] = wordsOf(fact);
      return [
        { spans: fact.evidence, className: "evidence" },
        { spans: predicate, className: "predicate" },
        this.markOf(fact.head, head),
        this.markOf(fact.tail, tail, "--c1"),
      ];
    });
  }

  marksOfNode(node, facts) {
    const entities = Object.values(this.text.doc.entities).filter((entity) => entity.node === node);
    const phrases = facts.flatMap((fact) => fact.words?.[fact.head === node ? 0 : 2] ?? []);
    return [this.markOf(node, entities.flatMap(spansOfEntity).concat(phrases))];
  }

  markOf(node, spans, colorIfUntyped = "--c0") {
    const { type, color } = this.corpus.nodes.get(node);
    return { spans, className: "lit", color: type ? color : colorIfUntyped };
  }
}

function start() {
  const root = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  let app;
  const setTheme = (dark) => {
    root.dataset.theme = dark ? "dark" : "light";
    app?.graph.relabel();
  };
  setTheme(prefersDark.matches);
  prefersDark.onchange = () => setTheme(prefersDark.matches);
  byId("theme").onclick = () => setTheme(root.dataset.theme !== "dark");

  const documents = [...byId("data").children].map((script) => JSON.parse(script.text));
  byId("data").remove();
  if (documents.length) app = new App(documents);
  else document.body.replaceChildren(element("p", { className: "empty" }, "No documents."));
}

start();
