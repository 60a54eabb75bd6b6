"""Checks Bifocal on a GPU, and times it beside the PyTorch twin. `run` starts this.

Each contender is a process. It prepares its work, and prints as JSON how far each piece's result is from the reference.
Then it answers each piece's name with the milliseconds that it takes. All prepare at once, and are timed in turn.
"""

import argparse
import json
import os
import select
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import peer
import torch

# Name, preset, side and batch.
CASES = "leaf-mamba,paper,256,8 ldfe,paper,640,8 leaf-mamba,nano,128,8 ldfe,nano,320,8"
# Batch, channels, side, rank and states.
SCANS = "1,256,160,8,16 8,256,160,8,16 8,1024,20,32,16 1,96,64,6,1 8,96,64,6,1 8,768,8,48,1 3,200,77,7,5"
CHECKED_SCANS = "1,256,160,8,16 2,96,64,6,1", "2,768,8,48,1 3,200,77,7,5", "2,4096,9,128,16"
ROUNDS = 3
# An untrained detector magnifies bfloat16's rounding, in the twin as much as in Bifocal.
BOUNDS = {"float32": 2e-3, "bfloat16": 0.6, "scan": 2e-3}


@dataclass
class Contender:
    row: str
    name: str
    process: subprocess.Popen[str]
    errors: dict[str, float] = field(default_factory=dict)
    times: dict[str, list[float]] = field(default_factory=dict)
    megabytes: str = "?"

    def prepare(self, deadline: float) -> bool:
        assert self.process.stdout
        ready = select.select([self.process.stdout], [], [], max(deadline - time.monotonic(), 0))[0]
        self.errors = json.loads((ready and self.process.stdout.readline()) or "{}")
        if not self.errors:
            print(f"FAILED {self.row}, {self.name}: {'it stopped' if ready else 'not ready in time'}")
            self.process.kill()
            return False
        # With its scan deleted, the twin is another function.
        for piece, error in list(self.errors.items()) if self.name != "no scan" else []:
            if not error < BOUNDS.get(piece, BOUNDS["scan"]):
                print(f"FAILED {self.row} {piece}, {self.name}: {error:.1e} from the reference")
                return False
        return True

    def time(self) -> None:
        for piece in self.errors:
            self.times.setdefault(piece, []).append(float(self.ask(piece)))
        query = ["nvidia-smi", "--query-compute-apps=pid,used_memory", "--format=csv,noheader,nounits"]
        used = dict(line.split(", ") for line in subprocess.check_output(query, text=True).splitlines())
        self.megabytes = used.get(str(self.process.pid), "?")
        if self.name != "Bifocal":
            self.ask("")  # The peer gives its idle memory back.

    def ask(self, line: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(line, file=self.process.stdin, flush=True)
        return self.process.stdout.readline()


def start(command: list[str]) -> subprocess.Popen[str]:
    environment = {**os.environ, "OMP_NUM_THREADS": "2"}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)


def start_checks(java: list[str], cases: list[list[str]]) -> list[subprocess.Popen[str]]:
    jobs = [["scan", *sizes.split()] for sizes in CHECKED_SCANS]
    jobs += [[f"name={name}", f"preset={preset}"] for name, preset in dict.fromkeys((c[0], c[1]) for c in cases)]
    return [start([*java, "io.bifocal.gpu.Check", *job]) for job in jobs]


def start_contenders(java: list[str], case: list[str], variants: list[str], file: Path) -> list[Contender]:
    name, preset, side, batch = case
    ours = [f"name={name}", f"preset={preset}"]
    settings = start([*java, "io.bifocal.gpu.Contender", "settings", *ours]).communicate()[0]
    peer.write_case(file, json.loads(settings)[0], int(side), int(batch))
    torch.cuda.empty_cache()
    contenders = []
    for kind, images in ("training", batch), ("latency", "1"):
        row = f"{name} {preset}, {side} px, {kind} at batch {images}"
        contenders.append(Contender(row, "Bifocal", start([*java, "io.bifocal.gpu.Contender", kind, str(file), *ours])))
        for variant in variants:
            command = [sys.executable, peer.__file__, kind, str(file), variant, settings]
            contenders.append(Contender(row, variant, start(command)))
    return contenders


def report(contenders: list[Contender]) -> None:
    print(f"\n{torch.cuda.get_device_name()}, PyTorch {torch.__version__}; the median and range of {ROUNDS} rounds")
    lines = [(c.row, piece, c) for c in contenders for piece in c.times]
    for row, piece, c in sorted(lines, key=lambda line: line[:2]):
        times = c.times[piece]
        figures = f"{statistics.median(times):8.3f} ms ({min(times):.3f} to {max(times):.3f})"
        detail = "" if row == "scan" else f", error {c.errors[piece]:.0e}, {c.megabytes} MiB"
        print(f"{row + ', ' + piece:<60} {c.name:<9}{figures}{detail}")


def finish(checks: list[subprocess.Popen[str]]) -> bool:
    """Waits for the checks that have not yet reported."""
    for check in checks:
        if check.returncode is None:
            print(check.communicate()[0], end="", flush=True)
    return not any(check.returncode for check in checks)


def race(contenders: list[Contender], deadline: float) -> bool:
    ready = [contender for contender in contenders if contender.prepare(deadline)]
    for _ in range(ROUNDS):
        for contender in ready:
            contender.time()
    report(ready)
    for contender in contenders:
        contender.process.kill()
        contender.process.wait()
    return len(ready) == len(contenders)


def main() -> int:
    parser = argparse.ArgumentParser(description="Checks Bifocal on a GPU, and times it beside the PyTorch twin.")
    parser.add_argument("--java", required=True, help="the command that starts Java, up to the main class")
    parser.add_argument("--cases", default=CASES, help="each as name,preset,side,batch")
    parser.add_argument("--scans", default=SCANS, help="each as batch,channels,side,rank,states")
    parser.add_argument("--compile", action="store_true", help="also time the paper presets under torch.compile")
    parser.add_argument("--together", action="store_true", help="prepare all cases at once, on a large card")
    parser.add_argument("--no-checks", action="store_true", help="only time")
    parser.add_argument("--patience", type=float, default=1800, help="seconds in which a contender must be ready")
    options = parser.parse_args()
    java, cases = shlex.split(options.java), [case.split(",") for case in options.cases.split()]
    torch.backends.cudnn.allow_tf32 = False
    checks = [] if options.no_checks else start_checks(java, cases)
    passed = True
    for group in [cases] if options.together else [[case] for case in cases]:
        with tempfile.TemporaryDirectory() as folder:
            deadline, contenders = time.monotonic() + options.patience, []
            for number, case in enumerate(group):
                variants = ["eager", "no scan"] + ["compiled"] * (options.compile and case[1] == "paper")
                contenders += start_contenders(java, case, variants, Path(folder, str(number)))
            passed &= finish(checks) & race(contenders, deadline)
    if scans := options.scans.split():
        commands = {"Bifocal": [*java, "io.bifocal.gpu.Contender"], "Triton": [sys.executable, peer.__file__]}
        contenders = [Contender("scan", name, start([*command, "scan", *scans])) for name, command in commands.items()]
        passed &= finish(checks) & race(contenders, time.monotonic() + options.patience)
    return int(not (finish(checks) and passed))


if __name__ == "__main__":
    sys.exit(main())
