"""Steps of project.yml for the simplifier: `python -m spacy_docre.training.simplifier`."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import srsly
import typer
from thinc.api import fix_random_seed

from ..annotations.objects import span_at
from ..cli.app import make_app, run
from ..cli.pipelines import load_pipeline
from ..errors import DocreError
from ..formats.open_gold import read_open_gold
from ..formats.text_files import TextFiles
from ..formats.texts import TextReader, find_files
from ..grammar.choices import WEIGHTS_FILE
from ..grammar.languages import grammar_of
from .copier import new_copier, train_copier
from .copier_samples import samples_of
from .zh_choices import learn_choices
from .zh_labels import read_labels

Pipeline = Annotated[str, typer.Option(help="A spaCy pipeline's folder or name.")]


def pick(
    paths: list[Path],
    output: Path,
    pipeline: Pipeline = "zh_core_web_sm",
    min_words: int = 31,
    min_entities: int = 2,
) -> None:
    """Write the long sentences of PATHS that name several entities to OUTPUT, to be labelled."""
    files = find_files(paths)
    if output.resolve() in {file.resolve() for file in files}:
        raise DocreError(f"{output} is also an input. Write to another place.")
    nlp = load_pipeline(pipeline)
    grammar = grammar_of(nlp.lang, "pick")
    if not any("doc.ents" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise DocreError(f"{pipeline} finds no entities. Use one that does: {grammar.pipeline}.")
    reader = TextReader(TextFiles(nlp.lang), nlp.max_length, partial(print, file=sys.stderr))
    texts = ((grammar.standard(text), (text, name)) for text, name in reader.read(files))
    picked: dict[str, str] = {}
    for doc, (text, name) in nlp.pipe(texts, as_tuples=True, batch_size=32):
        for start, end in grammar.sentences(doc, text):
            sentence = span_at(doc, (start, end))
            words = sum(not (token.is_punct or token.is_space) for token in sentence)
            names = {entity.text for entity in sentence.ents if entity.label_ not in _NUMBERS}
            if words >= min_words and len(names) >= min_entities:
                picked.setdefault(text[start:end].strip(), name)
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, ({"text": text, "source": name} for text, name in picked.items()))
    typer.echo(f"Wrote {output} (sentences: {len(picked):,}).")


_NUMBERS = frozenset({"CARDINAL", "ORDINAL", "PERCENT", "QUANTITY", "MONEY"})


def choices(corpus: Path, output: Path, pipeline: Pipeline = "zh_core_web_sm") -> None:
    """Fit the Chinese rules' choices to the clauses of CORPUS, and write them under OUTPUT."""
    sentences = [sentence for sentence in read_open_gold(corpus) if sentence.clauses]
    nlp = load_pipeline(pipeline)
    if nlp.lang != "zh" or not sentences:
        raise DocreError('This takes a Chinese pipeline, and Chinese sentences with "clauses".')
    tables = {name: chooser.weights for name, chooser in learn_choices(nlp, sentences).items()}
    output.mkdir(parents=True, exist_ok=True)
    content = json.dumps(tables, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    (output / WEIGHTS_FILE).write_text(content, encoding="utf-8")
    typer.echo(f"Wrote {output / WEIGHTS_FILE} (weights: {sum(map(len, tables.values())):,}).")


def copier(
    data: Path,
    labels: Path,
    output: Path,
    vectors: Pipeline = "zh_core_web_md",
    width: int = 192,
    depth: int = 3,
    passes: int = 12,
) -> None:
    """Train the copying network on LABELS for the texts in DATA, and write it under OUTPUT."""
    samples = [sample for row in read_labels(data, labels) for sample in samples_of(row)]
    fix_random_seed(0)
    model = new_copier(samples, load_pipeline(vectors).vocab, width, depth)

    def report(loss: float) -> None:
        model.to_disk(output)
        typer.echo(f"Wrote {output} (samples: {len(samples):,}, loss: {loss:.2f}).")

    train_copier(model, samples, passes, report)


if __name__ == "__main__":
    run(make_app("Steps of project.yml for the simplifier.", [pick, choices, copier]))
