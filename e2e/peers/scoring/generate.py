"""Writes generated files: awkward ones for the tests of equality, and ordinary ones for timing."""

import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator


def blobs(random: Generator, width: int, height: int) -> np.ndarray:
    mask = np.zeros((height, width), np.uint8)
    for _ in range(random.integers(1, 4)):
        centre = (random.uniform(0.2, 0.8, 2) * (width, height)).astype(int).tolist()
        axes = (random.uniform(0.05, 0.3, 2) * (width, height)).astype(int).tolist()
        cv2.ellipse(mask, centre, axes, random.uniform(0, 180), 0, 360, 255, -1)
    return mask


def predicted(random: Generator, mask: np.ndarray) -> np.ndarray:
    """As a network's: a sigmoid of coarse, noisy logits, so sure of most pixels and unsure at edges and in patches."""
    logits = cv2.resize(mask, (28, 28), interpolation=cv2.INTER_AREA) / 255 * 18 - 9
    logits += cv2.resize(random.normal(0, 3, (7, 7)), (28, 28), interpolation=cv2.INTER_CUBIC)
    logits = cv2.resize(logits.astype(np.float32), mask.shape[::-1], interpolation=cv2.INTER_CUBIC)
    return np.rint(255 / (1 + np.exp(-logits))).astype(np.uint8)


def awkward_pair(random: Generator) -> tuple[np.ndarray, np.ndarray]:
    width, height = random.integers(8, random.choice([40, 400]), 2).tolist()
    noise = random.integers(0, 256, (2, height, width), np.uint8)
    shape = blobs(random, width, height)
    dot = np.zeros_like(shape)
    dot[random.integers(height - 2), random.integers(width - 2)] = 255
    specks = (noise[0] > 250).astype(np.uint8) * 255
    masks = [shape, shape, cv2.blur(shape, (5, 5)) | dot, noise[0], specks | dot, dot, 0 * shape, shape | 255]
    mask = masks[random.integers(len(masks))]
    good = predicted(random, mask)
    maps = [good, good, good // 3 + 40, 255 - good, noise[1], mask, 0 * mask, mask | 255]
    return maps[random.integers(len(maps))], mask


def saliency(folder: Path, random: Generator, images: int, size: tuple[int, int] | None = None) -> None:
    """Without a size, the pairs are awkward."""
    for name in ("predictions", "masks"):
        (folder / name).mkdir(parents=True)
    for image in range(images):
        if size:
            mask = blobs(random, *size)
            prediction = predicted(random, mask)
        else:
            prediction, mask = awkward_pair(random)
        cv2.imwrite(str(folder / f"predictions/{image}.png"), prediction)
        cv2.imwrite(str(folder / f"masks/{image}.png"), mask)


def detection(folder: Path, random: Generator, images: int, classes: int, results: int, awkward: bool) -> None:
    """About seven labels and `results` results an image.

    Awkward files have crowds, outlines' areas, ids out of order, equal scores, and boxes on a grid, whose overlaps and
    areas land right on the thresholds.
    """
    ids: list[Any] = random.permutation(3 * images)[:images].tolist()
    ids = [f"frame{each}" for each in ids] if awkward and random.random() < 0.3 else ids
    categories = (random.permutation(2 * classes)[:classes] + 1).tolist()
    grid = random.choice([0.1, 1, 16]) if awkward else 0.001
    labels: list[dict[str, Any]] = []
    found: list[dict[str, Any]] = []
    for image in ids:
        objects = random.poisson(7) * (not awkward or random.random() < 0.85)
        count = random.integers(2 * results) if awkward else results
        boxes = np.hstack([random.uniform(0, 200 if awkward else 500, (objects + count, 2))] * 2)
        boxes[:, 2:] = np.exp(random.uniform(2.3, 5.3, (len(boxes), 1)) + random.normal(0, 0.3, (len(boxes), 2)))
        kinds = random.choice(categories, len(boxes))
        scores = 0.6 * random.random(len(boxes)) ** 6
        near = objects + np.arange(min(count, 3 * objects))
        source = random.integers(max(objects, 1), size=len(near))
        error = random.uniform(0, 0.25, (len(near), 1))
        boxes[near] = boxes[source] + error * random.normal(size=(len(near), 4)) * np.tile(boxes[source, 2:], 2)
        kinds[near] = np.where(random.random(len(near)) < 0.85, kinds[source], kinds[near])
        scores[near] = random.random(len(near)) * (1 - 3 * error[:, 0])
        boxes = (np.abs(np.rint(boxes / grid)) * grid).round(3)
        for index, (box, kind, score) in enumerate(zip(boxes.tolist(), kinds.tolist(), scores.tolist(), strict=True)):
            entry = {"image_id": image, "category_id": kind, "bbox": box}
            if index >= objects:
                found.append(entry | {"score": round(score, 2) if awkward else score})
            else:
                area = box[2] * box[3] * (random.choice([1, 0.6]) if awkward else 1)
                crowd = int(awkward and random.random() < 0.15)
                labels.append(entry | {"id": len(labels) + 1, "area": area, "iscrowd": crowd})
    truth = {
        "images": [{"id": each} for each in ids],
        "categories": [{"id": each, "name": f"class {each}"} for each in [*categories, 2 * classes + 1]],
        "annotations": labels,
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "truth.json").write_text(json.dumps(truth))
    (folder / "results.json").write_text(json.dumps(found))
