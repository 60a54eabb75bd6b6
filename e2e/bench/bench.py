"""The benchmark. `./bifocal bench` starts it with its options as JSON, and prints the JSON that it answers with."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

import scoring
from race import OURS, Device, Failure, Job, Outcome, race

CHECKOUT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Sizes:
    """A case is name, preset, side and batch. A scan is batch, channels, side, rank and states."""

    cases: str
    scans: str
    long_runs: str
    epochs: str
    pairs: int


CPU = Sizes(
    cases="leaf-mamba,paper,256,1 ldfe,paper,320,1 leaf-mamba,nano,128,8 ldfe,nano,320,8",
    scans="1,512,80,16,16 4,96,64,6,1 3,200,37,7,5",
    long_runs="leaf-mamba,nano,48,2",
    epochs="ldfe,nano,160,8",
    pairs=128,
)
GPU = Sizes(
    cases="leaf-mamba,paper,256,8 ldfe,paper,640,8 leaf-mamba,nano,128,8 ldfe,nano,320,8",
    scans="1,256,160,8,16 8,256,160,8,16 8,1024,20,32,16 1,96,64,6,1 8,96,64,6,1 8,768,8,48,1 3,200,77,7,5",
    long_runs="leaf-mamba,nano,128,8 ldfe,nano,320,8",
    epochs="ldfe,paper,640,8 ldfe,nano,320,8",
    pairs=1024,
)
CHECKED_SCANS = "1,256,160,8,16 2,96,64,6,1", "2,768,8,48,1 3,200,77,7,5", "2,4096,9,128,16"
LOADER = "ldfe,paper,640,8"


@dataclass
class Report:
    devices: dict[str, str] = field(default_factory=dict)
    results: list[dict[str, Any]] = field(default_factory=list)
    measures: list[dict[str, Any]] = field(default_factory=list)
    checks: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Bench:
    """A method for each part that `--only` can name."""

    device: Device
    options: Mapping[str, Any]
    folder: Path
    report: Report

    def checks(self) -> None:
        if self.device.gpu:
            models = dict.fromkeys(case.rsplit(",", 2)[0] for case in self.cases())
            jobs = [Job("check", sizes=sizes.split()) for sizes in CHECKED_SCANS]
            # The side is odd, and small enough for the CPU.
            jobs += [job_of("check", model + ",165,4") for model in models]
            for check in [self.device.ours(job) for job in jobs]:
                with self.attempt("a check against the CPU"):
                    for what, passed in check.only_answer().items():
                        self.report.checks.append({"check": what, "device": self.device.name, "passed": passed})

    def scan(self) -> None:
        for size in self.options["scans"] or self.sizes().scans.split():
            batch, channels, side, _, states = size.split(",")
            work = f"scan, {batch} × {channels} × {int(side) ** 2} × {states}"
            with self.attempt(work):
                job = Job("scan", sizes=[size], path=str(self.folder / "scan"))
                self.device.peer("reference", job, {}).only_answer()
                self.race(work, job, ["Triton" if self.device.gpu else "PyTorch"], {})

    def training(self) -> None:
        for case in self.cases():
            work = f"{title(case)}, training step at batch {case.split(',')[3]}"
            with self.attempt(work):
                memory = self.race_models(work, "training", case).memory
                if {OURS, "eager"} <= memory.keys():
                    self.add_result(work.replace("step", "memory"), "MiB", memory)

    def latency(self) -> None:
        for case in self.cases():
            with self.attempt(work := f"{title(case)}, latency"):
                self.race_models(work, "latency", case)

    def loader(self) -> None:
        dataset = self.folder / "scenes"
        if not self.device.gpu:
            with self.attempt(work := "loader, one pair with mosaic on one core"):
                job = replace(job_of("loader", LOADER), path=self.scenes(dataset))
                self.race(work, job, ["Ultralytics"], self.settings(job)["recipe"])
        for case in self.sizes().epochs.split():
            with self.attempt(work := f"{title(case)}, batch {case.split(',')[3]}"):
                self.add_percentages(work, replace(job_of("waiting", case), path=self.scenes(dataset)))

    def flatness(self) -> None:
        for case in self.sizes().long_runs.split():
            with self.attempt(work := f"{title(case)}, 2,000 steps"):
                self.add_percentages(work, job_of("flatness", case))

    def experiment(self) -> None:
        """In a new home, so that no stage can be reused."""
        with self.attempt(work := "examples/demo-ldfe.yaml"):
            dataset = self.folder / "demo"
            self.bifocal("dataset", "generate", "detection", str(dataset))
            try:
                for what, command in {
                    "starting a new stack": ["up"],
                    "adding 320 pairs": ["dataset", "add", "demo-detection", str(dataset)],
                    "every stage": ["run", str(CHECKOUT / work)],
                }.items():
                    start = time.perf_counter()
                    self.bifocal(*command)
                    self.add_measure(f"{work}, {what}", time.perf_counter() - start, "s")
            finally:
                self.bifocal("down")

    def score(self) -> None:
        if not self.device.gpu:
            with self.attempt("bifocal score"):
                (folder := self.folder / "scoring").mkdir()
                try:
                    for work, ours, peer, theirs in scoring.races(CHECKOUT / "bifocal", folder):
                        self.add_result(work, "ms", {OURS: ours, peer: theirs})
                except (RuntimeError, subprocess.CalledProcessError) as error:
                    raise Failure(error) from error

    def sizes(self) -> Sizes:
        return GPU if self.device.gpu else CPU

    def cases(self) -> list[str]:
        return self.options["cases"] or self.sizes().cases.split()

    def settings(self, job: Job) -> Any:
        return self.device.ours(replace(job, kind="settings")).only_answer()

    def scenes(self, folder: Path) -> str:
        if not folder.exists():
            count = str(self.sizes().pairs)
            self.bifocal("dataset", "generate", "detection", str(folder), "--size=640", "--test=0", "--train", count)
        return str(folder)

    def bifocal(self, *arguments: str) -> None:
        own = {key: value for key, value in os.environ.items() if key not in ("BIFOCAL_URL", "BIFOCAL_TOKEN")}
        own["BIFOCAL_HOME"] = str(self.folder / "home")
        own["CUDA_VISIBLE_DEVICES"] = self.device.environment["CUDA_VISIBLE_DEVICES"]
        ended = subprocess.run([CHECKOUT / "bifocal", *arguments], env=own, capture_output=True, text=True)
        if ended.returncode:
            raise Failure(f"bifocal {arguments[0]} failed: {(ended.stdout + ended.stderr)[-2000:]}")

    def race_models(self, work: str, kind: str, case: str) -> Outcome:
        job = job_of(kind, case)
        settings = self.settings(job)
        # Paths dropped at random would differ between the contenders, and so would their losses.
        keys = {key: 0 if key == "dropPath" else value for key, value in settings["keys"].items()}
        file = self.folder / case
        job = replace(job, keys=keys, path=str(file))
        if not file.exists():
            self.device.peer("reference", job, {}).only_answer()
        return self.race(work, job, ["eager", "no scan"] + ["compiled"] * self.options["compile"], settings["recipe"])

    def race(self, work: str, job: Job, variants: list[str], recipe: Mapping[str, Any]) -> Outcome:
        peers = (self.device.peer(variant, job, recipe) for variant in variants)
        outcome = race(self.device, chain([self.device.ours(job)], peers))
        for piece, times in outcome.times.items():
            self.add_result(f"{work}, {piece}", "ms", times)
        return outcome

    def add_result(self, work: str, unit: str, values: Mapping[str, float]) -> None:
        """The ratio is to the first peer."""
        peers = {name: value for name, value in values.items() if name != OURS}
        ratio = next(iter(peers.values())) / values[OURS]
        row = {"work": work, "device": self.device.name, "ratio": ratio, "unit": unit}
        self.report.results.append({**row, "bifocal": values[OURS], "peers": peers})
        progress(f"  {work}: {ratio:.2f}×")

    def add_percentages(self, work: str, job: Job) -> None:
        for what, value in self.device.ours(job).only_answer().items():
            self.add_measure(f"{work}, {what}", value, "%")

    def add_measure(self, work: str, value: float, unit: str) -> None:
        self.report.measures.append({"work": work, "device": self.device.name, "value": value, "unit": unit})
        progress(f"  {work}: {value:.1f} {unit}")

    @contextmanager
    def attempt(self, work: str) -> Iterator[None]:
        """A failure is reported, and the rest still runs."""
        progress(f"{self.device.name}: {work}")
        try:
            yield
        except Failure as failure:
            progress(f"  failed: {failure}")
            self.report.checks.append({"check": f"{work}: {failure}", "device": self.device.name, "passed": False})


def job_of(kind: str, case: str) -> Job:
    name, preset, side, batch = case.split(",")
    return Job(kind, {"name": name, "preset": preset}, int(side), int(batch))


def title(case: str) -> str:
    return "{} {}, {} px".format(*case.split(","))


def progress(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def main(options: Mapping[str, Any]) -> Report:
    report = Report()
    for given in options["devices"]:
        with tempfile.TemporaryDirectory(prefix="bifocal-bench-") as folder:
            # Under root, Postgres runs as another user, who must reach the experiment's home.
            os.chmod(folder, 0o711)
            device = Device(given["name"], given["java"], {**without_libtorch(os.environ), **given["environment"]})
            bench = Bench(device, options, Path(folder), report)
            with bench.attempt("starting"):
                report.devices[device.name] = device.ours(Job("describe")).only_answer()
                for part in options["parts"]:
                    getattr(bench, part)()
    return report


def without_libtorch(environment: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in environment.items() if not key.startswith("PYTORCH_")}


if __name__ == "__main__":
    print(json.dumps(vars(main(json.loads(sys.argv[1])))))
