"""How a match went."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class TeamResult:
    general: str
    gold: float
    units: int
    losses: int
    wasted_march: float
    """The share of its walking that was for orders which its general withdrew before the units arrived or fought."""
    captures: int
    """How often a mine became its own."""
    survivors: dict[str, int]
    fielded: dict[str, int]
    """All the units that it has had, by kind."""
    damage: dict[str, float] = field(default_factory=dict)
    """What its units have dealt after defense, by kind. A last blow counts in full."""
    attacking: dict[str, float] = field(default_factory=dict)
    """The seconds for which its units have had a target in range, summed by kind."""
    resources: dict[str, float] = field(default_factory=dict)
    """What it has of each resource at the end."""
    faction: str | None = None
    upgrades: list[str] = field(default_factory=list)
    """Those that it has done, in that order."""
    built: dict[str, int] = field(default_factory=dict)
    """The buildings that it has finished during the match, by kind."""
    spent: dict[str, float] = field(default_factory=dict)
    """What it has paid for each unit, building and upgrade, in gold's worth."""
    resigned: bool = False
    history: dict[str, list[float]] = field(default_factory=dict)
    """Its `income` (gold a second), `mines` and `army_value` (the price of its living units) at every `period`."""
    kills: dict[str, dict[str, int]] = field(default_factory=dict)
    """By the kind of its unit or building, how many enemies of each kind that has killed, buildings included."""
    deaths: dict[str, list[list[int]]] = field(default_factory=dict)
    """Its lost units by kind, as [sample, column, row, units]: the last sample before they died, and their square."""

    @property
    def surviving_share(self) -> float:
        """Its living units, out of all that it has had."""
        return self.units / (sum(self.fielded.values()) or 1)


@dataclass(frozen=True)
class Result:
    seed: int
    winner: int | None
    """Of an alliance that wins, the first team that is still in."""
    reason: str
    """`castle`, `army`, `trigger`, `resigned`, `time_limit`, `stalemate`, or `stopped` for a match that is not over."""
    ticks: int
    seconds: float
    state_hash: str
    unit_ticks: int
    cpu_seconds: float
    teams: list[TeamResult]
    deaths: list[list[int]] = field(default_factory=list)
    """[column, row, units] for each square in which any died, on a grid of at most 40 by 40 over the map."""
    winners: list[int] = field(default_factory=list)
    """The winner and its allies."""
    trigger: str | None = None
    """If the reason is `trigger`, the name of the row that ended the match."""
    period: float = 0.0
    """Seconds between the samples of the teams' `history`, from 0 until before the end. It grows with the match."""

    def __post_init__(self) -> None:
        if self.winner and not self.winners:
            self.winners.append(self.winner)
