"""Times Bifocal beside its peers on one piece of work after another.

Each contender is a process that takes a job as JSON. It prepares the job's pieces, and prints how far each one's result
is from the reference. Then it answers each {"piece", "seconds"} with the mean milliseconds of a run over that long.
"""

import json
import os
import re
import select
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

OURS = "Bifocal"
ROUNDS = 3
PATIENCE_SECONDS = 3600
# An untrained detector magnifies bfloat16's rounding, in the twin as much as in Bifocal.
BOUND, BFLOAT16_BOUND = 2e-3, 0.6


@dataclass(frozen=True)
class Job:
    kind: str
    keys: Mapping[str, Any] = field(default_factory=dict)
    side: int = 0
    batch: int = 0
    sizes: Sequence[str] = ()
    path: str = ""


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Device:
    """`java` and `environment` start Bifocal as a worker on it."""

    name: str
    java: Sequence[str]
    environment: Mapping[str, str]

    @property
    def gpu(self) -> bool:
        return self.name != "cpu"

    def ours(self, job: Job) -> "Contender":
        return Contender(OURS, self, [*self.java, json.dumps(asdict(job))], self.environment)

    def peer(self, variant: str, job: Job, recipe: Mapping[str, Any]) -> "Contender":
        order = json.dumps({"variant": variant, "job": asdict(job), "recipe": recipe})
        visible = {"CUDA_VISIBLE_DEVICES": self.environment["CUDA_VISIBLE_DEVICES"]}
        command = [sys.executable, str(Path(__file__).with_name("peer.py")), order]
        return Contender(variant, self, command, {**os.environ, **visible})


class Contender:
    def __init__(self, name: str, device: Device, command: list[str], environment: Mapping[str, str]) -> None:
        self.name, self.device = name, device
        # Beside a GPU several contenders prepare at once, and none has much use for the host's cores.
        threads = {"OMP_NUM_THREADS": "2"} if device.gpu else {}
        pipe, self.log = subprocess.PIPE, tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=self.log, text=True, env={**environment, **threads}
        )
        self.pieces: list[str] = []
        self.times: dict[str, list[float]] = {}

    def answer(self) -> Any:
        assert self.process.stdout
        if not select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]:
            raise Failure(f"{self.name} gave no answer in {PATIENCE_SECONDS} seconds")
        if not (line := self.process.stdout.readline()):
            status = self.process.wait()
            self.log.seek(0)
            # Java's stack frames would push the cause out of view.
            ending = "".join([line for line in self.log if not line.startswith("\t")][-12:])
            raise Failure(f"{self.name} stopped with status {status}:\n{ending}")
        return json.loads(line)

    def only_answer(self) -> Any:
        try:
            return self.answer()
        finally:
            self.stop()

    def prepare(self) -> None:
        errors = self.answer()
        self.pieces = list(errors)
        for piece, error in errors.items():
            if error is not None and not float(error) < (BFLOAT16_BOUND if piece == "bfloat16" else BOUND):
                raise Failure(f"{self.name}'s result ({piece}) is {float(error):.1e} from the reference")

    def time(self, piece: str, seconds: float) -> float:
        # If it has died, the answer says why.
        with suppress(BrokenPipeError):
            print(json.dumps({"piece": piece, "seconds": seconds}), file=self.process.stdin, flush=True)
        return float(self.answer())

    def mebibytes(self) -> float | None:
        """The host's peak, or what the process holds on the card. A container may hide the latter."""
        if not self.device.gpu:
            status = Path(f"/proc/{self.process.pid}/status").read_text()
            return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
        query = ["nvidia-smi", "--query-compute-apps=pid,used_memory", "--format=csv,noheader,nounits"]
        used = re.findall(rf"^{self.process.pid}, (\d+)$", subprocess.check_output(query, text=True), re.MULTILINE)
        return float(used[0]) if used else None

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.log.close()


@dataclass
class Outcome:
    """By contender: for each piece, the median of the rounds in milliseconds; and the memory."""

    times: dict[str, dict[str, float]] = field(default_factory=dict)
    memory: dict[str, float] = field(default_factory=dict)


def race(device: Device, entrants: Iterable[Contender]) -> Outcome:
    """Starts a contender by taking it from `entrants`. Rounds take turns, so that a slow spell falls on all alike."""
    contenders: list[Contender] = []
    outcome = Outcome()
    try:
        for contender in entrants:
            contenders.append(contender)
            if not device.gpu:
                contender.prepare()
        for contender in contenders if device.gpu else []:
            contender.prepare()
        # A first round only warms up: the allocators, the CUDA graphs and Java's compiler, which needs longest.
        for contender in contenders:
            take_turn(contender, 6 if contender.name == OURS else 1, outcome)
        for contender in contenders * ROUNDS:
            take_turn(contender, 0.5 if device.gpu else 1, outcome)
        for contender in contenders:
            for piece, times in contender.times.items():
                outcome.times.setdefault(piece, {})[contender.name] = statistics.median(times[1:])
        return outcome
    finally:
        for contender in contenders:
            contender.stop()


def take_turn(contender: Contender, seconds: float, outcome: Outcome) -> None:
    shares_card = contender.device.gpu and contender.name != OURS
    for piece in contender.pieces:
        if contender.device.gpu:
            contender.time(piece, 0.2)
        contender.times.setdefault(piece, []).append(contender.time(piece, seconds))
    if used := contender.mebibytes():
        outcome.memory[contender.name] = used
    if shares_card:
        contender.time("release", 0)
