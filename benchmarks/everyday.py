"""Scores the bundled model on everyday cases: stated facts found, and others asserted.

python benchmarks/everyday.py [data/everyday/test.txt] [--errors]
"""

from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

from spacy_docre.cli.pipelines import relation_pipeline
from spacy_docre.training.case_scores import judge
from spacy_docre.training.cases import read_cases


def main(
    cases: Annotated[Path, typer.Argument()] = Path("data/everyday/test.txt"),
    model: str | None = None,
    errors: bool = False,
) -> None:
    verdicts = list(judge(relation_pipeline(model)[0], list(read_cases(cases))))
    for verdict in verdicts:
        if errors and verdict.stated != verdict.asserted:
            print("missed" if verdict.stated else "false ", *verdict.claim, repr(verdict.text))
    for stated, title in ((True, "stated facts, found"), (False, "other facts, asserted")):
        part = [verdict.asserted for verdict in verdicts if verdict.stated == stated]
        print(f"{len(part)} {title}: {mean(part):.1%}")


if __name__ == "__main__":
    typer.run(main)
