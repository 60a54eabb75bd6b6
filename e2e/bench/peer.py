"""A peer as a contender in race.py. The variant `reference` writes the case's file instead."""

import fcntl
import json
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, redirect_stdout
from typing import Any

import loader_peer
import model_peer
import scan_peer
import torch
from pieces import Work, on_gpu
from race import Job

# A GPU's queue holds many runs, which would all have to end after the round should have.
MOST_QUEUED = 200


def work(job: Job, variant: str, recipe: Mapping[str, Any]) -> Work:
    match job.kind:
        case "scan":
            return scan_peer.pieces(job)
        case "loader":
            return loader_peer.pieces(job, recipe)
        case "training":
            return model_peer.training(model_peer.Case(job), variant, recipe)
        case _:
            return model_peer.latency(model_peer.Case(job), variant)


def milliseconds(once: Callable[[], Any], seconds: float) -> float:
    """It waits for a GPU only at the end."""
    start, runs = time.perf_counter(), 0
    while runs == 0 or (time.perf_counter() - start < seconds and not (on_gpu() and runs == MOST_QUEUED)):
        once()
        runs += 1
    if on_gpu():
        torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1000 / runs


def main(job: Job, variant: str, recipe: Mapping[str, Any]) -> None:
    torch.backends.cudnn.allow_tf32 = False
    torch.set_flush_denormal(True)
    if variant == "reference":
        (scan_peer if job.kind == "scan" else model_peer).write_case(job)
        print("null", flush=True)
        return
    with ExitStack() as turn, redirect_stdout(sys.stderr):
        if job.kind == "training" and variant != "compiled":
            # Two eager steps at once might not fit the card.
            fcntl.flock(turn.enter_context(open(job.path)), fcntl.LOCK_EX)
        pieces = list(work(job, variant, recipe))
        torch.cuda.empty_cache()
    # With its scan deleted, the twin is another function.
    print(json.dumps({name: None if variant == "no scan" else error for name, _, error in pieces}), flush=True)
    runs = {name: once for name, once, _ in pieces} | {"release": torch.cuda.empty_cache}
    for line in sys.stdin:
        asked = json.loads(line)
        print(milliseconds(runs[asked["piece"]], asked["seconds"]), flush=True)


if __name__ == "__main__":
    order = json.loads(sys.argv[1])
    main(Job(**order["job"]), order["variant"], order["recipe"])
