import pytest

from crenel.game import Match, load_rules
from crenel.game.replay import Recorder, Tape


@pytest.fixture(scope="session")
def rules():
    return load_rules()


@pytest.fixture(scope="session")
def essence():
    """All that a frame holds, in a form that can be compared."""

    def of(frame):
        arrays = frame.figures, frame.projectiles, frame.squads, frame.statuses, frame.sight, frame.remembered
        lists = frame.teams, frame.events, frame.decisions, frame.effects
        return frame.tick, *(one.tobytes() for one in arrays), *lists, frame.outcome

    return of


@pytest.fixture
def record(tmp_path):
    def record(rules, ticks, scenario="skirmish", **options):
        path = tmp_path / "match.crenel"
        with Match(rules, scenario, **options) as match, Tape.create(path) as tape:
            Recorder(match, tape).run(ticks)
        return path

    return record
