"""One run of atheris on one target. It has a process to itself, since libFuzzer ends any that it runs in."""

import gc
import hashlib
import os
import sys
import time
import traceback
from collections import Counter, deque
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import FunctionType

from ...engine.errors import InputError
from ...engine.io.files import writing
from .target import Target, TargetName, make_target

MOST_MEGABYTES = 2_048
MOST_SECONDS = 20  # for one input
LONGEST_INPUT = 200_000  # bytes
_FROM_VALID = 0.7  # the share of changes made to a valid input, since libFuzzer's corpus fills with refused ones
_BY_LIBFUZZER = 0.15  # the share of changes that are left to libFuzzer


@dataclass(frozen=True)
class Campaign:
    reader: TargetName
    seconds: float  # of CPU time
    seed: int
    output: Path

    def run(self) -> list[Path]:
        """Return the saved inputs that broke the reader."""
        if not find_spec("atheris"):
            raise InputError("fuzzing needs atheris; with pip 25.1 or later, run: pip install --group fuzz")
        with writing(self.output):
            self.output.mkdir(parents=True, exist_ok=True)
        started = time.time()
        with TemporaryDirectory(prefix="crenel-fuzz-") as folder:
            process = get_context("spawn").Process(target=self._fuzz, args=(Path(folder),))
            process.start()
            process.join()
        found = sorted(path for path in self.output.glob(f"{self.reader}-*") if path.stat().st_mtime >= started)
        if process.exitcode and not found:
            raise InputError(f"the fuzzer stopped with status {process.exitcode} before it could save an input")
        return found

    def _fuzz(self, folder: Path) -> None:
        atheris = import_module("atheris")
        target = make_target(self.reader, folder, ExitStack())
        (corpus := folder / "corpus").mkdir()
        for number, seed in enumerate(seeds := target.seeds()):
            target.read(seed)  # which compiles the kernels: Numba cannot read instrumented code
            (corpus / str(number)).write_bytes(seed)
        for thing in gc.get_objects():
            if type(thing) is FunctionType and str(thing.__module__).startswith(target.watched):
                atheris.instrument_func(thing)

        runner = _InputRunner(self, target)

        def mutate(data: bytes, longest: int, seed: int) -> bytes:
            random = Random(seed)
            if random.random() < _FROM_VALID:
                data = random.choice(random.choice((seeds, runner.accepted or seeds)))
            changed = atheris.Mutate(data, longest) if random.random() < _BY_LIBFUZZER else target.mutate(data, random)
            return changed[:longest]

        options = {
            "rss_limit_mb": MOST_MEGABYTES,
            "timeout": MOST_SECONDS,
            "report_slow_units": MOST_SECONDS,
            "max_len": LONGEST_INPUT,
            "seed": self.seed,
            "artifact_prefix": self.output / f"{self.reader}-",
            "verbosity": 0,
        }
        arguments = ["fuzz", str(corpus), *(f"-{name}={value}" for name, value in options.items())]
        atheris.Setup(arguments, runner, custom_mutator=mutate)
        atheris.Fuzz()


class _InputRunner:
    """Tries an input. It goes on after an exception, and keeps the first input for each place that raises one."""

    def __init__(self, campaign: Campaign, target: Target) -> None:
        self._campaign, self._target = campaign, target
        self.accepted: deque[bytes] = deque(maxlen=100)  # the latest that were read
        self._counts = Counter[str]()
        self._places: set[object] = set()
        self._end = time.process_time() + campaign.seconds

    def __call__(self, data: bytes) -> None:
        try:
            if is_read := self._target.accepts(data):
                self.accepted.append(data)
            self._counts["read" if is_read else "refused"] += 1
        except Exception as error:
            self._counts["crashed"] += 1
            self._keep(data, error)
        if time.process_time() > self._end:
            counts = ", ".join(f"{self._counts[name]:,} {name}" for name in ("read", "refused", "crashed"))
            print(f"{self._campaign.reader}: {self._counts.total():,} inputs: {counts}", flush=True)
            os._exit(0)  # libFuzzer's own limit is by the clock, and it takes any other exit for a crash

    def _keep(self, data: bytes, error: Exception) -> None:
        last = traceback.extract_tb(error.__traceback__)[-1]
        if (place := (type(error), last.filename, last.lineno)) not in self._places:
            self._places.add(place)
            path = self._campaign.output / f"{self._campaign.reader}-crash-{hashlib.sha256(data).hexdigest()[:12]}"
            path.write_bytes(data)
            print(path, "".join(traceback.format_exception(error, limit=-4)), sep="\n", file=sys.stderr, flush=True)
