"""How far the odds can be trusted, beside "the larger army wins". A match counts once, however many its moments."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ....engine.ecs import Array
from ....engine.words import counted
from ....game.story.odds import softmax
from ..experiments.forecasting import Course, Trials, fit, surprise
from ..report.findings import Cell, Findings, Table
from .estimates import Estimate, Sample, mean_of

_BANDS = 10
_ODDS, _FITTED, _PICK = "odds", "army_fitted", "larger_army"
_FORECASTS = {_ODDS: "The odds", _FITTED: "Army size, fitted", _PICK: "The larger army"}
_SCORES = {"brier": "Brier score", "log_loss": "Log loss", "accuracy": "Accuracy"}
_TESTS = {"fresh": "Fresh seeds", "unseen": "Unseen maps"}


class Band(NamedTuple):
    """The times that a team was given odds within a range."""

    low: float
    high: float
    matches: int
    said: float
    won: Estimate


class Assessment(NamedTuple):
    matches: int
    draws: int
    scores: dict[str, dict[str, Estimate]]  # by forecast, and then by score
    gains: dict[str, dict[str, Estimate]]  # of the odds over each baseline, on the same matches; above 0 is better
    bands: list[Band]

    @property
    def beats_baselines(self) -> bool:
        return all(gains["brier"].interval[0] > 0 for gains in self.gains.values())


def assess(courses: Sequence[Course], weights: Array, baseline: Array) -> Assessment:
    forecasts = {
        _ODDS: [softmax(course.evidence @ weights, course.alive) for course in courses],
        _FITTED: [softmax(course.numbers @ baseline, course.alive) for course in courses],
        _PICK: [_pick(np.where(course.alive, course.soldiers, -1)) for course in courses],
    }
    marks = {name: _marks(odds, courses) for name, odds in forecasts.items()}
    del marks[_PICK]["log_loss"]  # one wrong certainty makes it infinite
    scores = {name: {score: mean_of(sample) for score, sample in own.items()} for name, own in marks.items()}
    ours = marks.pop(_ODDS)
    gains = {
        name: {
            score: mean_of(ours[score] - sample if score == "accuracy" else sample - ours[score])
            for score, sample in theirs.items()
        }
        for name, theirs in marks.items()
    }
    draws = sum(bool(course.won.max() < 1) for course in courses)
    return Assessment(len(courses), draws, scores, gains, _bands(forecasts[_ODDS], courses))


def _pick(values: Array) -> Array:
    """All on the team with the most, or shared in a tie."""
    best = values == values.max(axis=-1, keepdims=True)
    return best / best.sum(axis=-1, keepdims=True)


def _marks(forecasts: Sequence[Array], courses: Sequence[Course]) -> dict[str, Sample]:
    """Each score's mean in each match. The Brier score is halved, which makes it the usual one for two teams."""
    means = [
        np.mean([((odds - won) ** 2).sum(axis=-1) / 2, surprise(odds, won), _pick(odds) @ won], axis=1)
        for odds, won in zip(forecasts, (course.won for course in courses), strict=True)
    ]
    return {score: Sample(values, 1) for score, values in zip(_SCORES, np.transpose(means), strict=True)}


def _bands(forecasts: Sequence[Array], courses: Sequence[Course]) -> list[Band]:
    sums = []
    for odds, course in zip(forecasts, courses, strict=True):
        band, share = np.minimum(odds * _BANDS, _BANDS - 1).astype(int).ravel(), course.alive / len(odds)
        sums.append([np.bincount(band, (share * part).ravel(), _BANDS) for part in (1, odds, course.won)])
    bands = []
    for band, (time, said, won) in enumerate(np.transpose(sums)):
        if time.any():
            rate, matches = float(won.sum() / time.sum()), int(np.count_nonzero(time))
            # The delta method, for a ratio of two sums over matches. It has nothing to go on if they all agree.
            reach = mean_of(Sample((won - rate * time) / time.mean(), 1)).interval[1]
            reach = reach if reach > 1e-9 else 1 - 0.025 ** (1 / matches)
            seen = Estimate(rate, (max(rate - reach, 0), min(rate + reach, 1)))
            bands.append(Band(band / _BANDS, (band + 1) / _BANDS, matches, float(said.sum() / time.sum()), seen))
    return bands


def findings(trials: Trials, weights: Array) -> Findings:
    baseline = fit(trials.fitting, [course.numbers for course in trials.fitting])
    tests = {"fresh": assess(trials.fresh, weights, baseline), "unseen": assess(trials.unseen, weights, baseline)}
    unproven = [_TESTS[name].lower() for name, test in tests.items() if not test.beats_baselines]
    return Findings(
        f"Fitted to {counted(len(trials.fitting), 'match', 'matches')}",
        f"On {' and '.join(unproven)}, these matches do not show that the odds beat the size of the armies."
        if unproven
        else "The odds beat the size of the armies, on fresh seeds and on unseen maps.",
        {"matches": len(trials.fitting), "beats_baselines": not unproven}
        | {name: _plain(test) for name, test in tests.items()},
        [*(_score_table(_TESTS[name], test) for name, test in tests.items()), _reliability_table(tests)],
        ["Intervals are 95%, between matches. The verdict is by the Brier score, against both baselines."],
    )


def _score_table(title: str, test: Assessment) -> Table:
    rows = [(_FORECASTS[name], scores) for name, scores in test.scores.items()]
    rows += [(f"Gain over {_FORECASTS[name].lower()}", gains) for name, gains in test.gains.items()]
    cells = [[name, *(_cell(own[key], ".3f") if key in own else "" for key in _SCORES)] for name, own in rows]
    caption = f"{counted(test.matches, 'match', 'matches')}, {test.draws:,} drawn"
    return Table(title, [title, *(f">{name}" for name in _SCORES.values())], cells, caption)


def _reliability_table(tests: Mapping[str, Assessment]) -> Table:
    rows = [
        [_TESTS[name], f"{low:.0%} to {high:.0%}", f"{matches:,}", f"{said:.0%}", _cell(won, ".0%")]
        for name, test in tests.items()
        for low, high, matches, said, won in test.bands
    ]
    return Table("Reliability", ["Test", "Odds given", ">Matches", ">Mean", ">Won"], rows)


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
