"""A general's battle plan in words: its squads as rows of the mind panel, and their names on the field."""

from ....engine.render import Box, faded
from ....engine.words import spoken
from ..assets.ui import BODY, BOLD, LINE, SMALL, TINY
from ..insight.plan_shapes import ShownSquad, shown_squads
from ..view.match_view import MatchView

_CAPTION, _ROW, _METER = 22, 21, 44
_MOST_LINES = 5  # of a plan's description


def squads_of(view: MatchView, team: int) -> list[ShownSquad]:
    return shown_squads(view.stage.rules, view.readout, team)


def plan_height(view: MatchView, team: int, width: float) -> float:
    return 2 * _CAPTION + LINE * len(_description(view, team, width)) + _ROW * len(squads_of(view, team))


def paint_plan(view: MatchView, box: Box, team: int) -> None:
    """What the plan is, and for each squad what it is doing and how much of it is left."""
    ui, lines = view.ui, _description(view, team, box.width)
    box = ui.caption(box, "Its plan", _CAPTION, spoken(_plan_name(view, team)))
    ui.text_lines(lines, (box.left, box.top + LINE / 2), LINE, BODY, ui.theme.text)
    box = ui.caption(box.indented(0, LINE * len(lines)), "Its squads", _CAPTION)
    for place, squad in enumerate(squads_of(view, team)[: max(int(box.height // _ROW), 0)]):
        y, members, room = box.top + (place + 0.5) * _ROW, int(squad.record["members"]), box.width / 2 - _METER
        ui.text(squad.name, (box.left, y), BOLD, ui.theme.text, room=room - 6)
        ui.text(squad.state, (box.left + room, y), SMALL, ui.theme.accent, room=room)
        ui.text(f"{members:,}", (box.right - _METER - 6, y), SMALL, ui.theme.muted, "right")
        ui.meter(Box(box.right - _METER, y - 4, _METER, 8), min(members / int(squad.record["began_with"]), 1), team)


def _plan_name(view: MatchView, team: int) -> str:
    return view.stage.rules.generals[view.readout.teams[team - 1].general].plan or ""


def _description(view: MatchView, team: int, width: float) -> list[str]:
    words = view.stage.rules.plans[_plan_name(view, team)].description
    return BODY.wrap(words, width, _MOST_LINES) if words else []


def paint_squad_names(view: MatchView) -> None:
    """Each stands just behind its squad, or a little above or below that if a panel or another name is there."""
    if not (view.insight.is_mind_open and len(view.readout.roles)):
        return
    ui, team = view.ui, view.insight.general
    taken, scale = [spot.box for spot in ui.hotspots], ui.area.width / view.camera.screen.width
    for squad in squads_of(view, team):
        words, ahead = f"{squad.name}: {squad.state}", squad.point("ahead_")
        rear, width = squad.point() - ahead * float(squad.record["half_depth"]), TINY.width(words) + 14
        x, y = (side * scale for side in view.camera.to_screen((rear.real, rear.imag)))
        x, y = x - ahead.real * (width / 2 + 6), y - ahead.imag * 15
        boxes = (Box.around((x, y + shift), width, 18) for shift in (0, 21, -21, 42))
        if box := next((box for box in boxes if not any(_overlap(box, other) for other in taken)), None):
            taken.append(box)
            ui.box(box, faded(ui.theme.panel, 0.85), box.height, ui.theme.team_text[team], 1)
            ui.text(words, box.center, TINY, ui.theme.text, "center")


def _overlap(one: Box, other: Box) -> bool:
    return one.left < other.right and other.left < one.right and one.top < other.bottom and other.top < one.bottom
