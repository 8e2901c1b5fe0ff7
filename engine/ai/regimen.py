"""The settings of a training run, in their own file so that a command can show them without loading Numba."""

from dataclasses import dataclass

from ..errors import InputError


@dataclass(frozen=True)
class Regimen:
    """The first five are those of Pelizza (2008)."""

    rate: float = 0.8
    momentum: float = 0.9
    hidden: int = 26
    error: float = 0.0005
    """The mean squared error at which it stops."""
    epochs: int = 5_000
    """The most, over all restarts."""
    seed: int = 1
    patience: int = 50
    """Epochs without progress after which the first run counts as stalled."""

    def __post_init__(self) -> None:
        for name, fits, bounds in (
            ("rate", 0 < self.rate <= 100, "more than 0 and at most 100"),
            ("momentum", 0 <= self.momentum < 1, "at least 0 and less than 1"),
            ("hidden", self.hidden >= 1, "at least 1"),
            ("error", 0 <= self.error <= 1, "from 0 to 1"),
            ("epochs", 1 <= self.epochs <= 10_000_000, "from 1 to 10,000,000"),
            ("seed", 0 <= self.seed < 2**63, f"from 0 to {2**63 - 1}"),
            ("patience", self.patience >= 1, "at least 1"),
        ):
            if not fits:
                raise InputError(f"{name} must be {bounds}, not {getattr(self, name)}")
