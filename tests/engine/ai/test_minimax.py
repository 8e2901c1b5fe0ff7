from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.ai.minimax import NO_MOVE, best_line, deepen, new_tree, search

DEEPEST = 6
# A position is (worth, whether the maximizing side moves, the positions that follow). Few worths make many ties.
WORTHS = st.integers(-4, 4)
POSITIONS = st.recursive(
    st.tuples(WORTHS, st.booleans(), st.just([])),
    lambda later: st.tuples(WORTHS, st.booleans(), st.lists(later, min_size=1, max_size=4)),
    max_leaves=60,
)


def play(path, ply, after):
    following = path[ply][2]
    if after + 1 == len(following):
        return NO_MOVE
    path[ply + 1] = following[after + 1]
    return after + 1


RULES = play, lambda path, ply: path[ply][0], lambda path, ply: path[ply][1]


def searched(root, depth, **options):
    tree = new_tree(depth, **options)
    assert search(tree, depth, {0: root}, *RULES)
    return tree


def by_the_book(position, depth):
    worth, maximizing, following = position
    if depth == 0 or not following:
        return worth
    return (max if maximizing else min)(by_the_book(later, depth - 1) for later in following)


def even(worths, width, maximizing=True):
    if len(worths) == 1:
        return worths[0], maximizing, []
    part = len(worths) // width
    return 0, maximizing, [even(worths[n : n + part], width, not maximizing) for n in range(0, len(worths), part)]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(POSITIONS, st.integers(0, DEEPEST))
def test_pruning_never_changes_the_value_or_the_line(root, depth):
    pruned, whole = searched(root, depth), searched(root, depth, pruning=False)
    assert pruned.tally[0].value == whole.tally[0].value == by_the_book(root, depth)
    assert best_line(pruned) == best_line(whole)
    assert pruned.tally[0].nodes <= whole.tally[0].nodes


@settings(derandomize=True, deadline=None)
@given(POSITIONS, st.integers(0, DEEPEST))
def test_the_best_line_leads_to_its_value(position, depth):
    tree = searched(position, depth)
    for move in best_line(tree):
        position = position[2][move]
    assert position[0] == tree.tally[0].value


@settings(derandomize=True, deadline=None)
@given(POSITIONS, st.integers(4, 80))
def test_a_budget_is_never_passed_and_only_a_finished_search_counts(root, budget):
    tree = new_tree(DEEPEST, budget)
    deepen(tree, {0: root}, *RULES)
    tally = tree.tally[0]
    assert tally.nodes <= budget
    assert tally.depth >= 1
    assert tally.value == by_the_book(root, tally.depth)
    assert tally.value == by_the_book(root, 99) or not tally.exhaustive


def test_a_refuted_move_is_not_looked_into():
    root = even([5, 6, 7, 1, 9, 9, 2, 9, 9], width=3)
    assert searched(root, 2, pruning=False).tally[0].nodes == 12
    assert searched(root, 2).tally[0].nodes == 8


def test_deepening_stops_at_the_end_of_the_game():
    tree = new_tree(30)
    deepen(tree, {0: even([1, 2, 3, 4], width=2)}, *RULES)
    assert (tree.tally[0].depth, tree.tally[0].exhaustive, best_line(tree)) == (3, True, [1, 0])
