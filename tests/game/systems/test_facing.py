import pytest

NOTING = {
    "statuses": {"flanked": {}, "backstabbed": {}},
    "units": {
        "target": {
            "extends": "infantry",
            "health": 5000,
            "triggers": {
                "side": {"on": "hurt", "when": "from_behind > 0.35 and from_behind < 0.65", "apply": "flanked"},
                "rear": {"on": "hurt", "when": "from_behind > 0.85", "apply": "backstabbed"},
            },
        }
    },
}


@pytest.mark.parametrize(("at", "statuses"), [((26, 20), []), ((20, 14), ["flanked"]), ((14, 20), ["backstabbed"])])
def test_a_blow_is_placed_by_the_way_that_its_victim_has_been_facing(arena, at, statuses):
    field = arena(mod=NOTING)
    field.spawn("target", 1, (18, 20), order="move", target=(21 * 32, 20.5 * 32))
    field.run(3)
    field.spawn("archer", 2, at)
    field.run(1.5)
    names = list(field.match.rules.statuses)
    assert [names[status] for status in field.match.frame().statuses["status"]] == statuses
