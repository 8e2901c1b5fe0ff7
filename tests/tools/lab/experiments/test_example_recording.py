import numpy as np
import pytest

from crenel.engine.ai.example_editing import added, contradictions, out_of_range
from crenel.engine.ai.examples import TrainingSet
from crenel.engine.errors import InputError
from crenel.game import MatchSpec, load_rules
from crenel.game.generals.brain import BEHAVIORS
from crenel.tools.lab.experiments.example_recording import Sampling, blank_set, record
from crenel.tools.lab.experiments.series import Series
from crenel.tools.lab.run.runner import Runner


def recorded(into=None, *settings, most=1_000, jobs=1, scenario="classic"):
    rules = load_rules(settings=["rules.time_limit=200", *settings])
    series = Series(MatchSpec(scenario, 1, generals=["fsm", "rusher"]), 2)
    return record(rules, series, blank_set() if into is None else into, Sampling(1, most), Runner(jobs))


def test_a_recording_shows_the_generals_table_without_repeats():
    seen = recorded()
    examples = added(blank_set(), seen.rows)
    assert seen.decisions > seen.situations == len(np.unique(examples.inputs, axis=0)) == len(examples)
    assert (contradictions(examples), out_of_range(examples)) == ([], [])
    assert (examples.outputs.max(axis=1) == 1).all()
    in_danger = examples.inputs[:, examples.names.index("castle_danger")] > 0
    assert examples.outputs[in_danger, examples.output_names.index("next_defend_castle")].all()


def test_there_is_one_decision_for_each_interval_after_the_first():
    assert recorded(None, "rules.time_limit=20", "generals.fsm.think_interval=2").decisions == 2 * 9


def test_the_number_of_processes_changes_nothing():
    assert recorded(jobs=2).rows.tolist() == recorded().rows.tolist()


def test_a_short_recording_keeps_every_kind_of_change():
    def changes(rows):
        return {(row[:4].argmax(), row[8:].argmax()) for row in rows}

    every = changes(recorded().rows)
    assert changes(recorded(most=len(every)).rows) == every


def test_columns_are_filled_by_name_and_foreign_ones_are_refused():
    assert recorded(TrainingSet.of(["Castle health"], list(BEHAVIORS), [])).rows[0, 0] == 1
    with pytest.raises(InputError, match="columns are matched by name"):
        recorded(TrainingSet.of("abcdefgh", "abcd", []))
    with pytest.raises(InputError, match="did you mean 'castle_danger'"):
        recorded(TrainingSet.of(["castle_dangr"], list(BEHAVIORS), []))


def test_a_scenario_without_castles_has_nothing_to_record():
    with pytest.raises(InputError, match="no decisions"):
        recorded(scenario="duel")
