"""What the networks that rewrite a sentence share: their interface, and beam search."""

import torch
from torch import Tensor, nn

PAD, START, END = range(3)

State = list[Tensor]
"""What a decoder remembers. The first dimension of each tensor is the batch."""


class Rewriter(nn.Module):
    """Reads ids of the form START ... END PAD ..., and writes ids up to an END."""

    def read(self, source: Tensor) -> State:
        raise NotImplementedError

    def write(self, state: State, written: Tensor) -> tuple[Tensor, State]:
        """Go on with these ids. Gives the log-probabilities of what follows each of them."""
        raise NotImplementedError

    def forward(self, source: Tensor, written: Tensor) -> Tensor:
        return self.write(self.read(source), written)[0]


@torch.inference_mode()
def beam_search(
    network: Rewriter, source: Tensor, allowed: Tensor, limits: Tensor, width: int
) -> list[list[int] | None]:
    """The likeliest ids for each row, per id. None if no beam reaches its END.

    allowed: For each row and id, whether the row may use the id.
    limits: For each row, the most ids that it may have, END included.
    """
    device = source.device
    results: list[list[int] | None] = [None] * len(source)
    active = torch.arange(len(source), device=device)
    state = [part.repeat_interleave(width, dim=0) for part in network.read(source)]
    written = torch.full((len(source), width, 1), START, device=device)
    # All beams start alike, so only the first counts.
    scores = torch.full((len(source), width), -torch.inf, device=device)
    scores[:, 0] = 0
    stay = torch.full((allowed.shape[1],), -torch.inf, device=device)
    stay[PAD] = 0
    done = torch.zeros_like(scores, dtype=torch.bool)
    while len(active):
        log_probs, state = network.write(state, written[..., -1].reshape(-1, 1))
        log_probs = log_probs.view(*scores.shape, -1).where(allowed[active, None], -torch.inf)
        log_probs = torch.where(done[..., None], stay, log_probs)
        scores, picks = (scores[..., None] + log_probs).flatten(1).topk(width)
        rows = torch.arange(len(active), device=device)
        beams, ids = picks // len(stay), picks % len(stay)
        written = torch.cat([written[rows[:, None], beams], ids[..., None]], dim=-1)
        done = done.gather(1, beams) | (ids == END)

        over = (done | scores.isinf()).all(dim=1) | (written.shape[-1] > limits[active])
        if any_over := bool(over.any()):
            found = _likeliest(written[over], scores[over].masked_fill(~done[over], -torch.inf))
            for row, result in zip(active[over].tolist(), found, strict=True):
                results[row] = result
            going = (part[~over] for part in (active, rows, beams, written, scores, done))
            active, rows, beams, written, scores, done = going
        if any_over or width > 1:
            kept = (rows[:, None] * width + beams).flatten()
            state = [part.index_select(0, kept) for part in state]
    return results


def _likeliest(written: Tensor, scores: Tensor) -> list[list[int] | None]:
    best, beam = (scores / (written[..., 1:] != PAD).sum(dim=-1).clamp(min=1)).max(dim=1)
    found = written[torch.arange(len(beam), device=beam.device), beam].tolist()
    return [
        ids[1 : ids.index(END)] if is_found else None
        for ids, is_found in zip(found, best.isfinite().tolist(), strict=True)
    ]
