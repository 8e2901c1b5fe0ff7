import pytest

from crenel.engine.errors import InputError
from crenel.game import load_rules
from crenel.tools.lab.balance.goal_file import read_goals

DUEL = '[[goals]]\nduel = ["archer", "infantry"]\nwin_rate = [0.7, 0.9]\n'


@pytest.fixture(scope="module")
def rules():
    return load_rules()


@pytest.fixture
def read(tmp_path, rules):
    def read(text, **options):
        (tmp_path / "g.toml").write_text(text)
        return read_goals(tmp_path / "g.toml", rules, **options)

    return read


def test_a_duel_and_a_scenario(read):
    scenario = '[[goals]]\nscenario = "classic"\ngenerals = ["fsm", "neural"]\nmedian_seconds = [300, 600]\n'
    goals, (parameter,) = read(f'[vary]\n"units.archer.weapon.damage" = [6, 20]\n{DUEL}{scenario}')
    assert [goal.title for goal in goals] == ["archer against infantry", "classic, fsm against neural"]
    assert (parameter.name, parameter.low, parameter.high, parameter.whole) == (
        "units.archer.weapon.damage",
        6,
        20,
        True,
    )


@pytest.mark.parametrize(
    ("line", "whole"),
    [
        ("units.archer.health = [20, 90]", True),
        ('"units.archer.health" = [20.0, 90.0]', False),
        ('"units.archer.weapon.reload" = [1, 3]', False),
        ('"units.soldier.cost" = [100, 300]', True),
        ('"scenarios.duel.armies.band.units" = [2.0, 9.0]', True),
    ],
)
def test_which_keys_stay_whole(read, line, whole):
    (parameter,) = read(f"[vary]\n{line}\n{DUEL}").parameters
    assert parameter.whole == whole == isinstance(parameter.at(0.37), int)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DUEL + DUEL.replace("archer", "archr"), "5: goals[1].duel: unknown unit 'archr'; did you mean 'archer'?"),
        (DUEL.replace("0.7, 0.9", "70, 90"), "3: goals[0].win_rate: must lie from 0 to 1"),
        (DUEL.replace("0.7, 0.9", "0.9, 0.7"), "3: goals[0].win_rate: the low end comes first; write [0.7, 0.9]"),
        (DUEL.replace("[0.7, 0.9]", "0.7"), "3: goals[0].win_rate: must be a range, written [low, high]"),
        (DUEL.replace("win_rate", "winrate"), "3: goals[0].winrate: unknown key 'winrate'; did you mean 'win_rate'?"),
        (DUEL + 'scenario = "siege"', "4: goals[0].scenario: is not for a duel"),
        (DUEL + "budget = 50", "goals[0]: a budget of 50 gold buys no archer"),
        (DUEL + "endings.castel = [0, 1]", "4: goals[0].endings.castel: unknown value 'castel'"),
        ('[[goals]]\nscenario = "siege"', "goals[0]: asks for nothing"),
        ("[[goals]]\nmargin = [0, 1]", "2: goals[0].margin: is only for a duel"),
        ('[[goals]]\ngenerals = ["fsm"]\ndraw_rate = [0, 1]', "goals[0]: a match needs 2 to 8 generals"),
        (DUEL + '[vary]\n"units.archer.helth" = [1, 9]', "5: vary.\"units.archer.helth\": unknown key 'helth'; did"),
        (DUEL + "[vary]\nunits.archer.health = [0, 9]", "5: vary.units.archer.health: cannot be 0: must be at least"),
        (DUEL + "[vary]\nunits.archer.health = [9, 9]", "5: vary.units.archer.health: needs a low end and then"),
        (DUEL + "[vary]\nunits.archer.health = [1, nan]", "5: vary.units.archer.health: must be a range of two"),
        (DUEL + "[vary]\nunits.archer.sprite = [1, 9]", "5: vary.units.archer.sprite: only a number can be varied"),
        ("", "goals: is missing"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=r"g\.toml") as error:
        read(text)
    assert message in str(error.value)


def test_tuning_needs_something_to_vary(read):
    with pytest.raises(InputError, match="there is nothing to tune"):
        read(DUEL, to_tune=True)
