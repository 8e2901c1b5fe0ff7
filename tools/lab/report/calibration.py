"""The calibration of the odds, as tables."""

from collections.abc import Mapping
from typing import Any

from ....engine.ecs import Array
from ....engine.words import counted
from ..experiments.calibration import FITTED, ODDS, PICK, Assessment, assess
from ..experiments.forecasting import OddsData, fit
from ..stats.estimates import Estimate
from .findings import Cell, Findings, ResultTable

_FORECASTS = {ODDS: "The odds", FITTED: "Army size, fitted", PICK: "The larger army"}
_SCORES = {"brier": "Brier score", "log_loss": "Log loss", "accuracy": "Accuracy"}
_TESTS = {"fresh": "Fresh seeds", "unseen": "Unseen maps"}


def findings(data: OddsData, weights: Array) -> Findings:
    baseline = fit(data.fitting, [sample.numbers for sample in data.fitting])
    tests = {"fresh": assess(data.fresh, weights, baseline), "unseen": assess(data.unseen, weights, baseline)}
    unproven = [_TESTS[name].lower() for name, test in tests.items() if not test.beats_baselines]
    return Findings(
        f"Fitted to {counted(len(data.fitting), 'match', 'matches')}",
        f"On {' and '.join(unproven)}, these matches do not show that the odds beat the size of the armies."
        if unproven
        else "The odds beat the size of the armies, on fresh seeds and on unseen maps.",
        {"matches": len(data.fitting), "beats_baselines": not unproven}
        | {name: _plain(test) for name, test in tests.items()},
        tables=[*(_score_table(_TESTS[name], test) for name, test in tests.items()), _reliability_table(tests)],
        notes=["Intervals are 95%, between matches. The verdict is by the Brier score, against both baselines."],
    )


def _score_table(title: str, test: Assessment) -> ResultTable:
    rows = [(_FORECASTS[name], scores) for name, scores in test.scores.items()]
    rows += [(f"Gain over {_FORECASTS[name].lower()}", gains) for name, gains in test.gains.items()]
    cells = [[name, *(_cell(own[key], ".3f") if key in own else "" for key in _SCORES)] for name, own in rows]
    caption = f"{counted(test.matches, 'match', 'matches')}, {test.draws:,} drawn"
    return ResultTable(title, [title, *(f">{name}" for name in _SCORES.values())], cells, caption)


def _reliability_table(tests: Mapping[str, Assessment]) -> ResultTable:
    rows = [
        [_TESTS[name], f"{low:.0%} to {high:.0%}", f"{matches:,}", f"{said:.0%}", _cell(won, ".0%")]
        for name, test in tests.items()
        for low, high, matches, said, won in test.bands
    ]
    return ResultTable("Reliability", ["Test", "Odds given", ">Matches", ">Mean", ">Won"], rows)


def _cell(estimate: Estimate, style: str) -> Cell:
    low, high = estimate.interval
    return Cell(f"{estimate.value:{style}}", aside=f"({low:{style}} to {high:{style}})")


def _plain(value: Any) -> Any:
    """Named tuples as JSON objects."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
