"""Turning what a general does over many matches into examples, from which a network can learn to imitate it."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from ....engine.ai.examples import Numbers, TrainingSet, read_training_set
from ....engine.errors import InputError
from ....game import MatchSpec, Rulebook
from ....game.schooling import THESIS_EXAMPLES, NotAGeneralError, column_notes, general_columns
from ..run.runner import Runner
from .series import Series


class Sampling(NamedTuple):
    decimals: int
    """Inputs that are equal to this many decimals are one situation."""
    most: int
    """Rows to keep."""


@dataclass(frozen=True)
class Recording:
    rows: Numbers
    decisions: int
    situations: int
    undecided: int
    """Situations that it met with more than one behavior, since it knows more than the inputs tell."""
    saturated: list[str]
    """Inputs that were above 1 in most decisions, so that holding them to 0..1 leaves little to learn from."""


class _Columns(NamedTuple):
    inputs: list[str]  # behaviors, for the previous activation, and senses
    outputs: list[str]  # behaviors


def blank_set() -> TrainingSet:
    """No rows, under the columns of the shipped examples."""
    shipped = read_training_set(THESIS_EXAMPLES)
    return TrainingSet.of(shipped.input_names, shipped.output_names, [])


def against(rules: Rulebook, spec: MatchSpec, general: str, rivals: Sequence[str] | None) -> MatchSpec:
    """The match with a general on team 1, against these rivals or else the scenario's."""
    return replace(spec, generals=[general, *(spec.lineup(rules).generals[1:] if rivals is None else rivals)])


def record(rules: Rulebook, series: Series, into: TrainingSet, sampling: Sampling, runner: Runner) -> Recording:
    """Watch the first general of a series, on every team that it leads. The rows fit the columns of `into`."""
    assert series.first.generals
    try:
        columns = _Columns(*general_columns(into.input_names, into.output_names))
    except NotAGeneralError as unfit:
        raise InputError(f"a match cannot fill the columns of this set: {unfit}") from None
    for note in column_notes(into):
        logging.getLogger(__name__).warning(note)
    job = partial(_decisions, series.first.generals[0], columns)
    inputs = len(into.input_names)
    # For each situation and strongest output: the sum of each output, and then how many decisions there were.
    tallies: dict[tuple[float, ...], dict[int, Numbers]] = defaultdict(dict)
    too_high = np.zeros(inputs)
    with runner.map(job, rules, series, series.matches) as matches:
        for raw in chain.from_iterable(matches):
            row, too_high = raw.clip(0, 1), too_high + (raw[:inputs] > 1)
            answers, strongest = tallies[tuple(row[:inputs].round(sampling.decimals))], int(row[inputs:].argmax())
            answers[strongest] = answers.get(strongest, 0) + np.append(row[inputs:], 1)
    if not tallies:
        raise InputError("the general made no decisions to record; choose a scenario with castles, and longer matches")
    usual = {situation: max(answers.values(), key=lambda sums: sums[-1]) for situation, answers in tallies.items()}
    rows = [
        [*situation, *(sums[:-1] / sums[-1]).round(sampling.decimals + 1)]
        for situation, sums in sorted(usual.items(), key=lambda item: -item[1][-1])
    ]
    decisions = int(sum(sums[-1] for answers in tallies.values() for sums in answers.values()))
    return Recording(
        saturated=[name for name, count in zip(columns.inputs, too_high, strict=True) if count > decisions / 2],
        rows=_varied(np.array(rows), inputs, sampling.most),
        decisions=decisions,
        situations=len(tallies),
        undecided=sum(len(answers) > 1 for answers in tallies.values()),
    )


def _decisions(general: str, columns: _Columns, rules: Rulebook, spec: MatchSpec) -> Numbers:
    """A row for each time that the general thinks in one match, but the first, which has nothing before it."""
    rows: list[list[float]] = []
    with spec.start(rules) as match:
        interval = match.world.ticks_in(match.rules.generals[general].think_interval)
        match.step()  # generals think on the first tick
        before = match.frame()
        while not match.outcome:
            match.step(interval)
            now = match.frame()
            if now.tick - before.tick < interval:
                break
            for was, team in zip(before.teams, now.teams, strict=True):
                if team.general == general and team.alive and team.castle_health is not None:
                    known = team.senses | was.activations
                    inputs = [known[name] for name in columns.inputs]
                    rows.append(inputs + [team.activations[name] for name in columns.outputs])
            before = now
    return np.array(rows)


def _varied(rows: Numbers, inputs: int, most: int) -> Numbers:
    """Take the first rows of each kind in turn, so that a rare change of mind is not crowded out by long calm."""
    kinds: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        kinds[int(row[:inputs].argmax()), int(row[inputs:].argmax())].append(index)
    in_turn = [index for turn in zip_longest(*kinds.values()) for index in turn if index is not None]
    return rows[in_turn[:most]]
