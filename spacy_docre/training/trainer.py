"""One model's optimiser steps, with or without a teacher and pruning."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from ..ml.batches import Batch, to_device
from ..ml.learning import fact_table, gold_loss, run_batch
from ..ml.optimizing import MAX_GRADIENT_NORM
from ..ml.shim import NetworkShim
from ..ml.threads import map_in_threads
from .distillation import Distillation
from .pruning import Pruning

_GOLD_WEIGHT_BESIDE_TEACHER = 0.3
_WARMUP = 0.05
_AVERAGE_EVERY = 10
# The share of a run that the moving average of its weights looks back over.
_AVERAGED_SHARE = 0.2


class Trainer:
    """With no teacher or pruning, the result is a moving average, which overfits less."""

    def __init__(
        self,
        shim: NetworkShim,
        teacher: NetworkShim | None,
        pruning: Pruning | None,
        steps: int,
        rate: float,
    ) -> None:
        self.shim, self.teacher, self.pruning, self.steps = shim, teacher, pruning, steps
        self.done = 0
        network = self.network = shim.network
        self.parts: Any = nn.ModuleDict({"network": network})
        if teacher is None and pruning is None:
            decay = max(1 - _AVERAGE_EVERY / (_AVERAGED_SHARE * steps), 0)
            self.parts["average"] = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(decay))
        if teacher is not None:
            self.parts["loss"] = Distillation(network.encoder.width, teacher.network.encoder.width)
        if pruning is not None:
            self.parts["pruning"] = pruning
        self.parts.to(shim.device)

        pretrained, rest = network.parameter_groups()
        rest += self.parts["loss"].parameters() if teacher is not None else ()
        self.parameters = pretrained + rest
        self.rates = rate * shim.cfg["encoder"]["learn_rate_scale"], rate
        groups = [{"params": pretrained}, {"params": rest}]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    def _backward(self, batch: Batch) -> Tensor:
        batch = to_device(batch, self.shim.device)
        windows, inputs, targets = batch["windows"], batch["inputs"], batch["targets"]
        logits = run_batch(self.network, self.shim.cfg, windows[0], inputs)
        loss = gold = gold_loss(logits, targets)
        if self.teacher is not None:
            with torch.no_grad():
                taught = run_batch(self.teacher.network, self.teacher.cfg, windows[1], inputs)
            loss = _GOLD_WEIGHT_BESIDE_TEACHER * gold + self.parts["loss"](logits, taught, targets)
        loss.backward()
        return gold.detach()

    def step(self, batches: Iterable[Batch]) -> Tensor:
        """Gives the loss against gold. On a CPU each batch has a core to itself."""
        losses = list(map_in_threads(self._backward, batches, self.shim.at_once))
        self.done += 1
        progress = self.done / self.steps
        norm = nn.utils.clip_grad_norm_(self.parameters, MAX_GRADIENT_NORM)
        for group, rate in zip(self.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * min(progress / _WARMUP, (1 - progress) / (1 - _WARMUP))
        self.optimizer.step()
        self.optimizer.zero_grad()
        if self.pruning is not None:
            self.pruning.update(progress, norm)
        if "average" in self.parts and self.done % _AVERAGE_EVERY == 0:
            self.parts["average"].update_parameters(self.network)
        return torch.stack(losses).sum()

    @property
    def result(self) -> Any:
        averaged = "average" in self.parts and self.done >= _AVERAGE_EVERY
        return self.parts["average"].module if averaged else self.network

    @torch.no_grad()
    def best_f1(self, batches: Iterable[Batch]) -> float:
        """Given-entity F1 at the best threshold."""
        network, scores, truths, n_gold = self.result.eval(), [], [], 0
        for batch in (to_device(one, self.shim.device) for one in batches):
            logits = run_batch(network, self.shim.cfg, batch["windows"][0], batch["inputs"])
            if "true" in logits:
                table = fact_table(logits["true"], batch["targets"])
                n_gold += int((table > 0).sum())
                wanted = (table >= 0) & (logits["true"] > -4)
                scores.append(logits["true"][wanted])
                truths.append(table[wanted] > 0)
        self.network.train()
        hits = torch.cat(truths)[torch.cat(scores).argsort(descending=True)].cumsum(0)
        counts = torch.arange(1, len(hits) + 1, device=hits.device)
        return float((2 * hits / (counts + n_gold)).max()) if len(hits) else 0.0

    def save(self, path: Path) -> None:
        partial = path.with_suffix(".partial")
        torch.save([self.parts.state_dict(), self.optimizer.state_dict(), self.done], partial)
        partial.replace(path)

    def load(self, path: Path) -> None:
        parts, optimizer, self.done = torch.load(path, map_location=self.shim.device)
        self.parts.load_state_dict(parts)
        self.optimizer.load_state_dict(optimizer)
