"""How the generals of some goals adapted, as words, a table and fields."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ...engine.words import listed
from ..lab.report.findings import ResultTable, linked
from .wording import span

if TYPE_CHECKING:
    from ..lab.balance.verification import Verification
    from ..lab.metagame.adaptation import Adaptation

_MOST_NAMED = 3


def adapted_text(found: "Verification") -> str:
    if changed := list(dict.fromkeys(f"[{one.after}]" for _, one in found.adaptations if one.is_changed)):
        return f"The generals adapted to {listed(changed, _MOST_NAMED)}."
    return "The generals tried to adapt, and found no better purchases or timing." * bool(found.adaptations)


def adaptation_tables(found: "Verification") -> list[ResultTable]:
    rows = [[goal.title, str(one.before), *_outcome(one)] for goal, one in found.adaptations]
    headings = ["Goal", "General", "Adapted", ">Before", ">After", ">95% interval"]
    caption = (
        "Its score against those that it meets in the goal, as they were. A factor is on its judgment of a purchase."
    )
    return [ResultTable("How the generals adapted", headings, rows, caption)] if rows else []


def adaptation_fields(found: "Verification") -> list[dict[str, Any]]:
    return [
        {
            "goal": goal.title,
            "before": asdict(one.before) | asdict(one.old),
            "after": asdict(one.after) | asdict(one.new) if one.is_changed else None,
        }
        for goal, one in found.adaptations
    ]


def _outcome(one: "Adaptation") -> list[Any]:
    if not one.is_changed:
        return ["no change", f"{one.old.score:.0%}", "-", "-"]
    after = linked(one.new.replay or "", f"{one.new.score:.0%}", span(one.new.interval))
    return [one.after.changes, f"{one.old.score:.0%}", *after]
