"""The loss of a student against its teacher."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..ml.batches import Batch
from ..ml.learning import EVIDENCE_WEIGHT, Logits, fact_table, relation_logits
from ..nn import losses

# Softened scores also show which of the unlikely answers are the less unlikely.
_TEMPERATURE = 1.5
_WORD_WEIGHT = 0.5
_SURE_LOGIT = 4.0


class Distillation(nn.Module):
    """Matches all the teacher's scores, and its word vectors through a linear map."""

    def __init__(self, student_width: int, teacher_width: int) -> None:
        super().__init__()
        self.to_teacher = nn.Linear(student_width, teacher_width)

    def forward(self, student: Logits, teacher: Logits, targets: Batch) -> Tensor:
        # A few of a large encoder's dimensions are huge, and would drown the rest.
        wanted = functional.batch_norm(teacher["words"], None, None, training=True)
        gaps = self.to_teacher(student["words"]) - wanted
        loss = _WORD_WEIGHT * gaps.square().mean(-1).sum()
        loss = (
            loss + (_choice(student["spans"], teacher["spans"]) * targets["possible_spans"]).sum()
        )
        loss = loss + _yes_or_no(student["openings"], teacher["openings"]).sum()
        if "links" in student:
            tables = (
                losses.antecedent_table(one["links"], targets["candidates"])
                for one in (student, teacher)
            )
            loss = loss + _choice(*tables).sum()
        if "true" in student:
            scored = targets["scored"]
            true = _corrected(teacher["true"], targets)
            for guess in relation_logits(student):
                loss = loss + (_yes_or_no(guess, true).sum(-1) * scored).sum()
            related = true.amax(-1).sigmoid() * scored
            by_sentence = _yes_or_no(student["evidence"], teacher["evidence"])
            by_pair = (by_sentence * targets["sentences"][:, None, None]).sum(-1)
            loss = loss + EVIDENCE_WEIGHT * (by_pair * related).sum()
        return loss


def _corrected(true: Tensor, targets: Batch) -> Tensor:
    stated = fact_table(true, targets) > 0
    sure = torch.where(stated, true.clamp(min=_SURE_LOGIT), true.clamp(max=-_SURE_LOGIT))
    return torch.where(targets["certain"][:, None, None, None], sure, true)


def _choice(student: Tensor, teacher: Tensor) -> Tensor:
    wanted = (teacher / _TEMPERATURE).softmax(-1)
    return -_TEMPERATURE * (wanted * (student / _TEMPERATURE).log_softmax(-1)).sum(-1)


def _yes_or_no(student: Tensor, teacher: Tensor) -> Tensor:
    wanted = torch.sigmoid(teacher / _TEMPERATURE)
    return _TEMPERATURE * functional.binary_cross_entropy_with_logits(
        student / _TEMPERATURE, wanted, reduction="none"
    )
