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


@torch.no_grad()
def beam_search(
    network: Rewriter, source: Tensor, allowed: Tensor, limits: Tensor, width: int
) -> list[list[int] | None]:
    """The likeliest ids for each row, per id. None if no beam reaches its END.

    allowed: For each row and id, whether the row may use the id.
    limits: For each row, the most ids that it may have, END included.
    """
    size, device = len(source), source.device
    rows = torch.arange(size, device=device).repeat_interleave(width)
    state = [part[rows] for part in network.read(source)]
    written = torch.full((size * width, 1), START, device=device)
    # All beams start alike, so only the first counts.
    scores = torch.full((size, width), -torch.inf, device=device)
    scores[:, 0] = 0
    stay = torch.full((allowed.shape[1],), -torch.inf, device=device)
    stay[PAD] = 0
    done = torch.zeros(size * width, dtype=torch.bool, device=device)
    for step in range(int(limits.max())):
        log_probs, state = network.write(state, written[:, -1:])
        usable = allowed[rows] & (step < limits[rows, None])
        log_probs = log_probs[:, 0].masked_fill(~usable, -torch.inf)
        log_probs = torch.where(done[:, None], stay, log_probs)
        scores, picks = (scores.view(-1, 1) + log_probs).view(size, -1).topk(width)
        beams = rows * width + picks.flatten() // len(stay)
        ids = picks.flatten() % len(stay)
        state = [part[beams] for part in state]
        written = torch.cat([written[beams], ids[:, None]], dim=1)
        done = done[beams] | (ids == END)
        if (done | scores.flatten().isinf()).all():
            break
    lengths = (written[:, 1:] != PAD).sum(dim=1).clamp(min=1)
    means = (scores.flatten() / lengths).masked_fill(~done, -torch.inf).view(size, width)
    best, beam = means.max(dim=1)
    found = written.view(size, width, -1)[torch.arange(size, device=device), beam].tolist()
    return [
        ids[1 : ids.index(END)] if is_found else None
        for ids, is_found in zip(found, best.isfinite().tolist(), strict=True)
    ]
