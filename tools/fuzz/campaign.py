"""One run of atheris on one target. It has a process to itself, since libFuzzer ends any that it runs in."""

import gc
import hashlib
import os
import sys
import time
import traceback
from collections import Counter, deque
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import FunctionType

from ...engine.errors import InputError
from ...engine.io.files import writing
from .target import Target, TargetName, open_target

MOST_MEGABYTES = 2_048
MOST_SECONDS = 20  # for one input
LONGEST_INPUT = 200_000  # bytes
_FROM_VALID = 0.7  # the share of changes made to a valid input, since libFuzzer's corpus fills with refused ones
_BY_LIBFUZZER = 0.15  # the share of changes that are left to libFuzzer


@dataclass
class Campaign:
    reader: TargetName
    seconds: float  # of CPU time
    seed: int
    output: Path
    _accepted: deque[bytes] = field(default_factory=lambda: deque(maxlen=100))  # the latest inputs that were read
    _counts: Counter[str] = field(default_factory=Counter)
    _places: set[object] = field(default_factory=set)  # that have raised an exception

    def run(self) -> list[Path]:
        """Return the saved inputs that broke the reader."""
        if not find_spec("atheris"):
            raise InputError("fuzzing needs atheris; with pip 25.1 or later, run: pip install --group fuzz")
        with writing(self.output):
            self.output.mkdir(parents=True, exist_ok=True)
        started = time.time()
        with TemporaryDirectory(prefix="crenel-fuzz-") as folder:
            process = get_context("spawn").Process(target=self._open_and_fuzz, args=(folder,))
            process.start()
            process.join()
        found = sorted(path for path in self.output.glob(f"{self.reader}-*") if path.stat().st_mtime >= started)
        if process.exitcode and not found:
            raise InputError(f"the fuzzer stopped with status {process.exitcode} before it could save an input")
        return found

    def _open_and_fuzz(self, folder: str) -> None:
        with open_target(self.reader, folder) as target:  # this process never gets to clean up
            self._fuzz(target)

    def _fuzz(self, target: Target) -> None:
        atheris = import_module("atheris")
        (corpus := target.folder / "corpus").mkdir()
        for number, seed in enumerate(seeds := target.seeds()):
            target.read(seed)  # which compiles the kernels: Numba cannot read instrumented code
            (corpus / str(number)).write_bytes(seed)
        for thing in gc.get_objects():
            if type(thing) is FunctionType and str(thing.__module__).startswith(target.watched):
                atheris.instrument_func(thing)

        def mutate(data: bytes, longest: int, seed: int) -> bytes:
            random = Random(seed)
            if random.random() < _FROM_VALID:
                data = random.choice(random.choice((seeds, self._accepted or seeds)))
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
        atheris.Setup(arguments, partial(self._try, target, time.process_time() + self.seconds), custom_mutator=mutate)
        atheris.Fuzz()

    def _try(self, target: Target, end: float, data: bytes) -> None:
        """It goes on after an exception, and keeps the first input for each place that raises one."""
        try:
            if is_read := target.accepts(data):
                self._accepted.append(data)
            self._counts["read" if is_read else "refused"] += 1
        except Exception as error:
            self._counts["crashed"] += 1
            self._keep(data, error)
        if time.process_time() > end:
            counts = ", ".join(f"{self._counts[name]:,} {name}" for name in ("read", "refused", "crashed"))
            print(f"{self.reader}: {self._counts.total():,} inputs: {counts}", flush=True)
            os._exit(0)  # libFuzzer's own limit is by the clock, and it takes any other exit for a crash

    def _keep(self, data: bytes, error: Exception) -> None:
        last = traceback.extract_tb(error.__traceback__)[-1]
        if (place := (type(error), last.filename, last.lineno)) not in self._places:
            self._places.add(place)
            path = self.output / f"{self.reader}-crash-{hashlib.sha256(data).hexdigest()[:12]}"
            path.write_bytes(data)
            print(path, "".join(traceback.format_exception(error, limit=-4)), sep="\n", file=sys.stderr, flush=True)
