from copy import deepcopy

import pytest

from crenel.engine.ai.minimax import best_line, new_tree, search
from crenel.game import Match
from crenel.game.generals.command import general_of
from crenel.game.generals.wargame import evaluate, our_turn, play

CASTLES = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [6, 20]), (2, [53, 20])]]


def front(arena, *mines, **minimax):
    objects = [*CASTLES, *({"kind": "mine", "at": at} for at in mines)]
    return arena(objects=objects, keeps=False, generals=["minimax", "idle"], mod={"generals": {"minimax": minimax}})


def test_it_passes_over_a_near_mine_that_it_would_lose_at(arena):
    field = front(arena, [22, 4], [28, 36])
    field.spawn("infantry", 2, (23, 4), 4, passive=True)
    field.spawn("cavalry", 1, (9, 20), 3, order=None)
    field.run(15)
    assert [field.owner(mine) for mine in field.find("mine")] == [2, 1]


@pytest.mark.parametrize(("guards", "state"), [(4, "attack_castle"), (30, "build_army")])
def test_it_storms_only_a_castle_that_would_fall(arena, guards, state):
    field = front(arena)
    field.spawn("infantry", 2, (56, 20), guards)
    field.spawn("infantry", 1, (9, 20), 15, order=None)
    field.run(3)
    assert field.standing(1).state == state


@pytest.mark.parametrize("nodes", [300, 3000])
def test_its_reason_is_the_line_that_it_searched_within_its_budget(arena, nodes):
    field = front(arena, [20, 6], [22, 34], [40, 6], nodes=nodes)
    field.spawn("cavalry", 1, (9, 20), 4, order=None)
    field.spawn("cavalry", 2, (50, 20), 4)
    field.run(3)
    decision = field.match.frame().decisions[0]
    assert ": we march on mine" in decision.reason
    assert decision.reason.count("we ") + decision.reason.count("they ") == decision.values["depth"] > 1
    assert decision.values["nodes"] <= nodes


def test_in_real_positions_the_compiled_search_agrees_with_an_unpruned_one_in_python(base):
    compared = 0
    with Match(base, seed=2, generals=["minimax", "fsm"]) as match:
        for _ in range(4):
            match.step(500)
            brain = general_of(match.world, 1).brain
            tally = brain._tree.tally[0]
            whole = new_tree(tally.depth, 8_000, pruning=False)
            if search(whole, tally.depth, deepcopy(brain._game), play, evaluate, our_turn):
                assert whole.tally[0].value == pytest.approx(tally.value)
                assert best_line(whole) == best_line(brain._tree)
                compared += 1
    assert compared
