"""Generated predictions and labels, and what the public evaluators make of them."""

from collections.abc import Iterator
from pathlib import Path

# The work, our milliseconds, the peer, and its milliseconds.
Race = tuple[str, float, str, float]


def races(launcher: Path, folder: Path) -> Iterator[Race]:
    # Imported late, so that the process of a peer that is being timed loads nothing of ours.
    from . import bench

    yield bench.saliency(launcher, folder)
    yield bench.detection(launcher, folder)
