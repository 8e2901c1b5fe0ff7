"""The training of a network, repeated over several seeds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import median

from ....engine.ai.examples import TrainingSet
from ....engine.ai.regimen import Regimen
from ....engine.ai.training import Training
from ....game.schooling import thesis_epochs


@dataclass(frozen=True)
class Spread:
    count: int
    reached: int
    """How many got down to the regimen's error."""
    median_epochs: float
    most_epochs: int
    thesis_epochs: int | None
    """What the thesis took, if these are its examples."""


def train_seeds(
    examples: TrainingSet, regimen: Regimen, seeds: int, after_epoch: Callable[[Training, float], None]
) -> tuple[Training, Spread]:
    """The training with the regimen's seed, and how it and the seeds that follow fared."""
    first = Training(examples, regimen)
    lengths: list[int] = []
    reached = 0
    for seed in range(regimen.seed, regimen.seed + seeds):
        training = Training(examples, replace(regimen, seed=seed)) if lengths else first
        for error in training:
            after_epoch(training, error)
        lengths.append(training.epochs)
        reached += training.reached
    return first, Spread(seeds, reached, median(lengths), max(lengths), thesis_epochs(examples))
