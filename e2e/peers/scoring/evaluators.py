"""Each peer, used as its documentation shows, with its results under Bifocal's names.

A function imports its own peer, so that timing one does not load the others.
"""

import json
import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

COCO = ["map", "map50", "map75", "mapSmall", "mapMedium", "mapLarge"]
COCO += ["ar1", "ar10", "ar100", "arSmall", "arMedium", "arLarge"]


def pysodmetrics(folder: Path) -> dict[str, Any]:
    import cv2
    import py_sod_metrics as sod

    with warnings.catch_warnings(action="ignore"):
        measures = [sod.MAE(), sod.Smeasure(), sod.WeightedFmeasure(), sod.Fmeasure(), sod.Emeasure()]
    for file in sorted((folder / "masks").iterdir()):
        mask = cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)
        prediction = cv2.imread(str(folder / "predictions" / file.name), cv2.IMREAD_GRAYSCALE)
        for measure in measures:
            measure.step(pred=prediction, gt=mask)
    got = {name: value for measure in measures for name, value in measure.get_results().items()}
    metrics = {"mae": got["mae"], "s": got["sm"], "weightedF": got["wfm"]}
    curves = {"precision": got["pr"]["p"], "recall": got["pr"]["r"], "f": got["fm"]["curve"], "e": got["em"]["curve"]}
    for name, result in (("F", got["fm"]), ("E", got["em"])):
        curve = result["curve"]
        metrics |= {f"adaptive{name}": result["adp"], f"mean{name}": curve.mean(), f"max{name}": curve.max()}
    return {"metrics": metrics, "curves": {name: curve[::-1].tolist() for name, curve in curves.items()}}


def evaluated(folder: Path, reader: Any, evaluator: Any) -> Any:
    truth = reader(str(folder / "truth.json"))
    run = evaluator(truth, truth.loadRes(str(folder / "results.json")), "bbox")
    run.evaluate()
    run.accumulate()
    run.summarize()
    return run


def defined(stats: np.ndarray) -> dict[str, float]:
    return {name: value for name, value in zip(COCO, stats[: len(COCO)].tolist(), strict=True) if value >= 0}


def faster_coco_eval(folder: Path) -> dict[str, Any]:
    from faster_coco_eval import COCO, COCOeval_faster

    return {"metrics": defined(evaluated(folder, COCO, COCOeval_faster).stats)}


def pycocotools(folder: Path) -> dict[str, Any]:
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    run = evaluated(folder, COCO, COCOeval)
    metrics, whole, classes = defined(run.stats), dict(run.eval), []
    for index, category in enumerate(run.params.catIds):
        run.eval = {"precision": whole["precision"][:, :, [index]], "recall": whole["recall"][:, [index]]}
        run.summarize()
        if own := defined(run.stats):
            own["missRate"] = miss_rate(run, category)
            classes.append({"metrics": own, "precisions": whole["precision"][0, :, index, 0, -1].tolist()})
    metrics["missRate"] = float(np.mean([each["metrics"]["missRate"] for each in classes]))
    return {"metrics": metrics, "classes": classes}


def miss_rate(run: Any, category: int) -> float:
    """Dollár's log-average miss rate, written here, on pycocotools' matches at IoU 0.5."""
    images = [e for e in run.evalImgs if e and e["category_id"] == category and e["aRng"] == run.params.areaRng[0]]
    order = np.argsort(-np.concatenate([e["dtScores"] for e in images]), kind="stable")
    hit, skipped = (np.concatenate([e[key][0] for e in images])[order] > 0 for key in ("dtMatches", "dtIgnore"))
    objects = sum(np.count_nonzero(e["gtIgnore"] == 0) for e in images)
    missed = np.append(1, 1 - np.cumsum(hit[~skipped]) / objects)
    alarms = np.append(0, np.cumsum(~hit[~skipped]) / len(run.params.imgIds))
    rates = [missed[alarms <= allowed][-1] for allowed in np.logspace(-2, 0, 9)]
    return float(np.exp(np.log(np.maximum(rates, 1e-10)).mean()))


def ultralytics(folder: Path) -> dict[str, Any]:
    import torch
    from ultralytics.engine.validator import BaseValidator
    from ultralytics.utils.metrics import ap_per_class, box_iou

    truth, results = (json.loads((folder / name).read_text()) for name in ("truth.json", "results.json"))
    results.sort(key=lambda each: -each["score"])
    validator = SimpleNamespace(iouv=torch.linspace(0.5, 0.95, 10))

    def of_image(entries: list[dict[str, Any]], image: int) -> tuple[torch.Tensor, torch.Tensor]:
        rows = [[*each["bbox"], each["category_id"]] for each in entries if each["image_id"] == image]
        table = torch.tensor(rows).reshape(-1, 5)
        return torch.cat([table[:, :2], table[:, :2] + table[:, 2:4]], 1), table[:, 4]

    hits = np.zeros((len(results), 10), bool)
    for image in (each["id"] for each in truth["images"]):
        (objects, true), (boxes, predicted) = of_image(truth["annotations"], image), of_image(results, image)
        rows = [each["image_id"] == image for each in results]
        hits[rows] = BaseValidator.match_predictions(validator, predicted, true, box_iou(objects, boxes)).numpy()
    scores, classes = (np.array([each[key] for each in results]) for key in ("score", "category_id"))
    labels = np.array([each["category_id"] for each in truth["annotations"]])
    precision, recall, f1, ap = ap_per_class(hits, scores, classes, labels)[2:6]
    metrics = {"precision": precision, "recall": recall, "f1": f1, "ultralyticsMap": ap, "ultralyticsMap50": ap[:, 0]}
    return {"metrics": {name: values.mean() for name, values in metrics.items()}}
