"""The anchor-free head and its loss. b: batch, A: anchors, G: true boxes with their padding."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .backbones import conv
from .layers import Maps

BINS = 16


class Raw(NamedTuple):
    bins: Tensor  # [b, A, 4, 16]
    logits: Tensor  # [b, A, classes]
    anchors: Tensor  # [A, 2], in cells
    strides: Tensor  # [A, 1]

    def corners(self) -> Tensor:
        """[b, A, 4], in cells."""
        distances = self.bins.softmax(-1) @ torch.arange(BINS, dtype=self.bins.dtype, device=self.bins.device)
        return torch.cat([self.anchors - distances[..., :2], self.anchors + distances[..., 2:]], -1)


class Head(nn.Module):
    def __init__(self, widths: Sequence[int], strides: Sequence[int], classes: int, box_prior: str) -> None:
        super().__init__()
        self.strides = strides
        hidden = max(widths[0], min(classes, 100))
        priors = [torch.full((classes,), math.log(5 / classes / (640 / stride) ** 2)) for stride in strides]
        bins = 1 - torch.arange(BINS) * (math.log(2) if box_prior == "small" else 0.0)
        self.cv2 = nn.ModuleList(_branch(width, 4 * BINS, bins.repeat(4)) for width in widths)
        self.cv3 = nn.ModuleList(_branch(w, hidden, prior) for w, prior in zip(widths, priors, strict=True))

    def forward(self, levels: Sequence[Tensor]) -> Raw:
        bins, logits = (
            torch.cat([branch(x).flatten(2).mT for branch, x in zip(branches, levels, strict=True)], 1)
            for branches in (self.cv2, self.cv3)
        )
        cells = [torch.cartesian_prod(*(torch.arange(n, device=x.device) for n in x.shape[2:])) for x in levels]
        strides = [bins.new_full((len(level), 1), stride) for level, stride in zip(cells, self.strides, strict=True)]
        return Raw(bins.unflatten(-1, (4, BINS)), logits, torch.cat(cells).flip(1).to(bins) + 0.5, torch.cat(strides))


def _branch(before: int, hidden: int, bias: Tensor) -> nn.Sequential:
    last = nn.Conv2d(hidden, len(bias), 1)
    last.bias = nn.Parameter(bias)
    return nn.Sequential(conv(before, hidden, 3), conv(hidden, hidden, 3), last)


def ciou(a: Tensor, b: Tensor) -> Tensor:
    """Of corners […, 4] that broadcast."""
    (a_from, a_to), (b_from, b_to) = a.chunk(2, -1), b.chunk(2, -1)
    (a_w, a_h), (b_w, b_h) = (a_to - a_from).unbind(-1), (b_to - b_from).unbind(-1)
    w, h = (a_to.minimum(b_to) - a_from.maximum(b_from)).relu().unbind(-1)
    iou = w * h / (a_w * a_h + b_w * b_h - w * h + 1e-7)
    distance = ((a_from + a_to - b_from - b_to) / 2).square().sum(-1)
    diagonal = (a_to.maximum(b_to) - a_from.minimum(b_from)).square().sum(-1)
    v = 4 / math.pi**2 * ((a_w / (a_h + 1e-7)).atan() - (b_w / (b_h + 1e-7)).atan()).square()
    return iou - distance / (diagonal + 1e-7) - (v / (v - iou + 1 + 1e-7)).detach() * v


@torch.no_grad()
def assign(raw: Raw, corners: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """For each anchor, its true box [b, A, 5] and its target t [b, A], which is zero for the background."""
    boxes, points = truth[:, :, None, :4], raw.anchors * raw.strides
    inside = ((points > boxes[..., :2]) & (points < boxes[..., 2:])).all(-1)
    # Few anchors lie in a box, so only those pairs are measured.
    image, box, anchor = inside.nonzero(as_tuple=True)
    u, m = corners.new_zeros(2, *inside.shape)
    overlap = ciou(truth[image, box, :4], corners[image, anchor] * raw.strides[anchor]).relu()
    u[image, box, anchor] = overlap
    m[image, box, anchor] = raw.logits[image, anchor, truth[image, box, 4].long()].sigmoid().sqrt() * overlap**6

    kept = torch.zeros_like(inside).scatter_(2, m.topk(10).indices, True) & inside
    claims = kept.sum(1)
    owner = torch.where(claims > 1, u.argmax(1), kept.byte().argmax(1))
    positive = torch.zeros_like(inside).scatter_(1, owner[:, None], claims[:, None] > 0)
    u, m = u * positive, m * positive
    t = m * u.amax(2, True) / (m.amax(2, True) + 1e-9)
    return truth.take_along_dim(owner[..., None], 1), t.sum(1)


def losses(raw: Raw, truth: Tensor) -> Maps:
    """`truth` is [b, G, 5]: corners in pixels and the class, padded with zeros. YOLO multiplies this by b."""
    corners = raw.corners()
    owner, t = assign(raw, corners, truth)
    total = t.sum().clamp(min=1)
    scores = torch.zeros_like(raw.logits).scatter_(2, owner[..., 4:].long(), t[..., None])
    cls = 0.5 * F.binary_cross_entropy_with_logits(raw.logits, scores, reduction="sum") / total

    image, anchor = t.nonzero(as_tuple=True)
    weight, wanted = t[image, anchor] / total, owner[image, anchor, :4] / raw.strides[anchor]
    box = 7.5 * (weight * (1 - ciou(corners[image, anchor], wanted))).sum()

    centre = raw.anchors[anchor]
    d = torch.cat([centre - wanted[:, :2], wanted[:, 2:] - centre], 1).clamp(0, BINS - 1.01)
    below, above = (F.cross_entropy(raw.bins[image, anchor].mT, d.long() + i, reduction="none") for i in (0, 1))
    dfl = 1.5 * (weight * torch.lerp(below, above, d.frac()).mean(1)).sum()
    return {"loss": box + cls + dfl, "box": box, "cls": cls, "dfl": dfl}
