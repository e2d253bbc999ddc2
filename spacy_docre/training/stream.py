"""An endless stream of varied training batches, made in worker processes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import torch
from spacy.language import Language

from ..ml.batches import Batch, batch_inputs, batch_windows, lay_out, to_device
from ..ml.queries import Query
from ..ml.shim import NetworkShim
from ..ml.targets import batch_targets
from . import variation
from .cases import Case
from .name_pools import NamePools
from .samples import Sample, join

_SHARES = {"document": 0.42, "excerpt": 0.13, "cases": 0.33, "unlabelled": 0.12}
_PARSED_SHARE = 0.2
_BATCHES_SORTED_TOGETHER, _FEWEST_SORTED = 8, 100
# Very short texts cost as much to prepare as texts of this many tokens cost to encode.
_LEAST_TOKENS = 90


class Sources:
    """What samples are drawn from.

    taught: Allow changes that only a teacher can label.
    chained_share: The share of samples in which several cases tell of the same entities.
    """

    def __init__(
        self,
        documents: list[Sample],
        cases: list[Case],
        unlabelled: list[Sample],
        taught: bool,
        chained_share: float,
    ) -> None:
        self.documents, self.cases, self.unlabelled = documents, cases, unlabelled
        self.taught = taught
        self.cases_by_kind = defaultdict(list)
        for case in cases:
            for kind in set(case.kinds.values()):
                self.cases_by_kind[kind].append(case)
        self.pools = NamePools(documents)
        self.fillers = [
            one.text[start:end]
            for one in documents
            for start, end in one.sentences
            if not any(a < end and start < b for group in one.groups for a, b in group.offsets)
        ]
        present = {"cases": cases, "unlabelled": unlabelled}
        self.shares = {kind: share for kind, share in _SHARES.items() if present.get(kind, True)}
        if cases:
            self.shares["chained"] = chained_share / (1 - chained_share)

    def draw(self, rng: Random) -> Sample:
        (kind,) = rng.choices(list(self.shares), list(self.shares.values()))
        if kind == "chained":
            sample = variation.fill_case(self._chained(rng), rng, self.pools)
        elif kind == "cases":
            chosen = rng.choices(self.cases, k=rng.choice([1, 1, 1, 1, 1, 2, 2, 3, 6]))
            filled = [variation.fill_case(case, rng, self.pools) for case in chosen]
            sample = join(
                filled, rng.choice([" ", " ", "\n", "\n\n"]) if _ended(filled) else "\n\n"
            )
        else:
            sample = self._varied(
                rng.choice(self.unlabelled if kind == "unlabelled" else self.documents), rng
            )
        if kind == "excerpt":
            sample = variation.excerpt(sample, rng)
        if kind in ("cases", "excerpt") and self.fillers and rng.random() < 0.08:
            sample = variation.bury(sample, rng, self.fillers)
        return variation.retype(sample, rng)

    def _chained(self, rng: Random) -> Case:
        case = rng.choice(self.cases)
        for _ in range(rng.choice([1, 1, 2, 3]) if case.kinds else 0):
            kinds = list(case.kinds.values())
            options = rng.choices(self.cases_by_kind[rng.choice(kinds)], k=rng.choice([1, 6]))
            # Of several, the one that most likely says more about the same entities.
            best = min(
                options, key=lambda c: (bool(c.unstated), len(set(c.kinds.values()) - set(kinds)))
            )
            case = variation.chain_cases(case, best, rng)
        return case

    def _varied(self, sample: Sample, rng: Random) -> Sample:
        if self.taught and rng.random() < 0.3:
            sample = variation.swap_entities(sample, rng, self.pools)
        if rng.random() < (0.5 if self.taught else 0.3):
            sample = variation.swap_rare_words(sample, rng, self.pools)
        if self.taught and rng.random() < 0.3:
            kept = [0, *(i for i in range(len(sample.sentences)) if rng.random() < 0.7)]
            sample = variation.keep_sentences(sample, kept)
        return sample


def _ended(samples: list[Sample]) -> bool:
    return all(sample.text.endswith((".", "?", "!")) for sample in samples)


@dataclass
class BatchMaker:
    """shims: The model in training, and then its teacher if it has one."""

    nlp: Language
    shims: Sequence[NetworkShim]
    batch_tokens: int

    def batches(self, samples: Sequence[Sample], parsed: Sequence[bool]) -> Iterator[Batch]:
        """Texts of like length go together, so that there is little padding."""
        docs = [self.nlp.make_doc(sample.text) for sample in samples]
        list(self.nlp.pipe(doc for doc, parse in zip(docs, parsed, strict=True) if parse))
        rest = sorted(zip(docs, samples, strict=True), key=lambda pair: -len(pair[0]))
        settings = self.shims[0].cfg
        while rest:
            size = max(self.batch_tokens // max(len(rest[0][0]), _LEAST_TOKENS), 1)
            part, rest = rest[:size], rest[size:]
            layouts = [lay_out(settings, Query(doc, sample.groups)) for doc, sample in part]
            batch = {
                "windows": {i: batch_windows(shim, layouts) for i, shim in enumerate(self.shims)},
                "inputs": batch_inputs(layouts),
                "targets": batch_targets(layouts, [sample.answers for _, sample in part], settings),
            }
            yield to_device(batch, torch.device("cpu"))


@dataclass(eq=False)
class Stream(torch.utils.data.IterableDataset):
    sources: Sources
    maker: BatchMaker
    seed: int

    def __iter__(self) -> Iterator[Batch]:
        worker = torch.utils.data.get_worker_info()
        rng = Random(f"{self.seed} {worker and worker.id}")
        count = _BATCHES_SORTED_TOGETHER * self.maker.batch_tokens // (2 * _LEAST_TOKENS) + 1
        while True:
            samples = [self.sources.draw(rng) for _ in range(max(count, _FEWEST_SORTED))]
            # All sources are parsed equally often, or a parse would tell which one a text is from.
            parsed = [rng.random() < _PARSED_SHARE for _ in samples]
            batches = list(self.maker.batches(samples, parsed))
            rng.shuffle(batches)
            yield from batches
