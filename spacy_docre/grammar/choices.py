"""A linear model that picks one of several options, for the choices that rules make badly."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import srsly

from ..errors import DocreError

Features = list[str]
WEIGHTS_FILE = "weights.json"


class Chooser:
    def __init__(self, weights: dict[str, float]) -> None:
        self.weights = weights

    def scores(self, options: Sequence[Features]) -> list[float]:
        weight = self.weights.get
        return [sum(filter(None, map(weight, features))) for features in options]

    def best(self, options: Sequence[Features]) -> int:
        scores = self.scores(options)
        return scores.index(max(scores))


@cache
def bundled_choosers(name: str) -> dict[str, Chooser]:
    path = files("spacy_docre.pretrained") / name / WEIGHTS_FILE
    try:
        tables = srsly.json_loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise DocreError(f"{path} is missing or damaged. Install spacy-docre again.") from error
    return {choice: Chooser(weights) for choice, weights in tables.items()}
