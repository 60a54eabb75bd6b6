"""Ultralytics' loader. It knows one sensor, so a pair is an image from each of two datasets."""

import itertools
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from pieces import Work
from race import Job

# Where `bifocal dataset generate` puts each sensor's images, and the labels.
SENSORS, LABELS = ("vi", "ir"), "labels"


def pieces(job: Job, recipe: Mapping[str, Any]) -> Work:
    """Its random choices are not Bifocal's, so there is no result to compare."""
    own = Path(job.path).with_name("ultralytics")
    own.mkdir()
    os.environ.update(YOLO_OFFLINE="true", YOLO_CONFIG_DIR=str(own), YOLO_VERBOSE="false", YOLO_AUTOINSTALL="false")
    import cv2
    from ultralytics.cfg import get_cfg
    from ultralytics.data.dataset import YOLODataset

    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    given = recipe["augmentation"]
    geometry = {"mosaic": given["mosaic"], "scale": given["scale"], "translate": given["translate"]}
    colours = {"hsv_h": given["hue"], "hsv_s": given["saturation"], "hsv_v": given["value"]}
    for sensor in SENSORS:
        shutil.copytree(Path(job.path, "train", sensor), own / sensor / "images")
        shutil.copytree(Path(job.path, "train", LABELS), own / sensor / "labels")

    def dataset(sensor: str, cache: str | bool) -> Any:
        # Bifocal leaves the second sensor's colours alone too.
        changes = {**geometry, "fliplr": given["flip"], **(colours if sensor == "vi" else dict.fromkeys(colours, 0.0))}
        return YOLODataset(
            img_path=str(own / sensor / "images"),
            imgsz=job.side,
            batch_size=job.batch,
            cache=cache,
            hyp=get_cfg(overrides=changes),
            data={"names": dict(enumerate("abc")), "channels": 3},
        )

    for name, cache in ("cached", "ram"), ("from files", False):
        rgb, aux = (dataset(sensor, cache) for sensor in SENSORS)
        pairs = map(
            lambda both, index: [one[index] for one in both],
            itertools.repeat((rgb, aux)),
            itertools.cycle(range(len(rgb))),
        )
        yield name, pairs.__next__, None
