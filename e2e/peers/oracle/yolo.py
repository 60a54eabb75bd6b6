"""The installed Ultralytics package, called as its users call it."""

import torch
from torchvision.ops import box_convert
from ultralytics.cfg import get_cfg
from ultralytics.nn.tasks import DetectionModel

from . import Arrays, image, prefixed, unsettle


def saved(given: Arrays, architecture: str, classes: int, file: str) -> Arrays:
    """Saves a random model as training does, in half precision beside a decoy, and gives its predictions."""
    decoy, model = (DetectionModel(architecture, nc=classes, verbose=False) for _ in range(2))
    unsettle(model, image(given["rgb"]))
    model.args = get_cfg()
    torch.save({"epoch": 3, "model": decoy.half(), "ema": model.half(), "train_args": vars(model.args)}, file)
    with torch.no_grad():
        predicted = model.double().eval()(image(given["rgb"].double()))[0].mT
    return {"boxes": box_convert(predicted[..., :4], "cxcywh", "xyxy"), "scores": predicted[..., 4:]}


def loss(given: Arrays, height: int, width: int) -> Arrays:
    """For the head's raw `bins` and `logits`: the assignment, the loss's terms, and the gradients of their sum."""
    bins, logits, truth = given["bins"].requires_grad_(), given["logits"].requires_grad_(), given["target"]
    model = DetectionModel("yolov8n.yaml", nc=logits.shape[-1], verbose=False)
    model.args = get_cfg()
    criterion = model.init_criterion()
    assigned: Arrays = {}
    criterion.assigner.register_forward_hook(
        lambda _module, _inputs, result: assigned.update(scores=result[2], corners=result[1] * result[2].sum(-1, True))
    )

    sides = [(height // stride, width // stride) for stride in (8, 16, 32)]
    levels = torch.cat([bins.flatten(2), logits], 2).mT.split([h * w for h, w in sides], 2)
    images, rows = (truth[..., 2] > 0).nonzero(as_tuple=True)
    boxes = box_convert(truth[images, rows, :4], "xyxy", "cxcywh") / torch.tensor([width, height] * 2)
    summed, terms = criterion(
        [level.contiguous().unflatten(2, side) for level, side in zip(levels, sides, strict=True)],
        {"batch_idx": images, "cls": truth[images, rows, 4], "bboxes": boxes},
    )
    total = summed.sum() / len(truth)
    gradients = torch.autograd.grad(total, [bins, logits], materialize_grads=True)
    return (
        assigned
        | dict(zip(("loss", "box", "cls", "dfl"), (total, *terms.clone()), strict=True))
        | prefixed("grad.", dict(zip(("bins", "logits"), gradients, strict=True)))
    )
