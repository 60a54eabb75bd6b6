"""Times `bifocal score` and the peers on generated files, start-up included."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from . import Race, generate

IMAGES = 5000
# PySODMetrics would take minutes, so it scores each distinct pair once and its time is scaled up.
DISTINCT = 250


def timed(*command: str | Path) -> tuple[np.ndarray, dict[str, Any]]:
    """The seconds by the clock and of all cores, and the JSON on the last lines of the output."""
    start, before = time.perf_counter(), os.times()
    output = subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[1]
    ).stdout
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return np.array([time.perf_counter() - start, cpu]), json.loads(output[output.index("{") :])


def peer(name: str, folder: Path) -> tuple[np.ndarray, dict[str, Any]]:
    call = f"print(json.dumps(evaluators.{name}(Path(sys.argv[1]))['metrics']))"
    imports = "import json, sys; from pathlib import Path; from scoring import evaluators"
    return timed(sys.executable, "-B", "-c", f"{imports}; {call}", folder)


def race(work: str, name: str, theirs: np.ndarray, expected: dict[str, float], *command: str | Path) -> Race:
    ours, got = timed(*command, "--json")
    if wrong := [metric for metric, value in expected.items() if abs(got[metric] - value) > 1e-6]:
        raise RuntimeError(f"{work}: {wrong} differ from {name}.")
    print(f"{work}: {ours[1]:.1f} s of CPU time; {name}: {theirs[1]:.1f} s", file=sys.stderr)
    return work, 1000 * float(ours[0]), name, 1000 * float(theirs[0])


def saliency(launcher: Path, folder: Path) -> Race:
    generate.saliency(folder / "few", np.random.default_rng(1), 1, (640, 480))
    generate.saliency(folder / "distinct", np.random.default_rng(1), DISTINCT, (640, 480))
    for kind in ("predictions", "masks"):
        (folder / kind).mkdir()
        for image in range(IMAGES):
            (folder / kind / f"{image}.png").hardlink_to(folder / "distinct" / kind / f"{image % DISTINCT}.png")
    peer("pysodmetrics", folder / "few")
    start_up, _ = peer("pysodmetrics", folder / "few")
    some, expected = peer("pysodmetrics", folder / "distinct")
    scaled = start_up + (some - start_up) * (IMAGES - 1) / (DISTINCT - 1)
    work, name = f"score {IMAGES:,} saliency maps", f"PySODMetrics, scaled from {DISTINCT}"
    return race(work, name, scaled, expected, launcher, "score", "saliency", folder / "predictions", folder / "masks")


def detection(launcher: Path, folder: Path) -> Race:
    generate.detection(folder, np.random.default_rng(1), IMAGES, classes=6, results=100, awkward=False)
    work, files = f"score {IMAGES:,} images' detections", (folder / "results.json", folder / "truth.json")
    return race(work, "faster-coco-eval", *peer("faster_coco_eval", folder), launcher, "score", "detection", *files)
