"""`python -m scoring PEER FOLDER CASES` writes seeded cases into numbered folders, each with the peer's answer."""

import json
import sys
from pathlib import Path
from unittest.mock import Mock

import cv2
import numpy as np

from . import evaluators, generate


def overexposure(folder: Path, random: np.random.Generator) -> None:
    # Setuptools has dropped this module, which only the frost corruption uses.
    sys.modules["pkg_resources"] = Mock()
    from imagecorruptions import corrupt

    image = random.integers(0, 256, (128, 128, 3), np.uint8) >> random.integers(0, 8, (128, 128, 1), np.uint8)
    folder.mkdir()
    for severity in range(6):
        brighter = corrupt(image, severity, "brightness") if severity else image
        cv2.imwrite(str(folder / f"{severity}.png"), brighter[..., ::-1])


peer = sys.argv[1]
for seed in range(int(sys.argv[3])):
    folder, random = Path(sys.argv[2], str(seed)), np.random.default_rng(seed)
    if peer == "imagecorruptions":
        overexposure(folder, random)
        continue
    if peer == "pysodmetrics":
        generate.saliency(folder, random, images=1 + seed % 3)
    else:
        shape = {"images": 4 + seed % 5 * 6, "classes": 1 + seed % 4, "results": [6, 30, 110][seed % 3]}
        generate.detection(folder, random, **shape, awkward=peer == "pycocotools")
    (folder / "expected.json").write_text(json.dumps(getattr(evaluators, peer)(folder)))
