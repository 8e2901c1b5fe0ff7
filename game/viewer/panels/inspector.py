"""The card of the unit or building that is picked, at the bottom of the field."""

from typing import Any

import numpy as np

from ....engine.ecs import Array
from ....engine.render import Box
from ....engine.words import counted, listed, spoken
from ...generals.wording import number, plain
from ...model.kinds import KindRule
from ...model.quantities import TILE
from ...story.place_names import Places
from ...systems.orders import Order
from ..assets.ui import BOLD, HEADING, SMALL
from ..insight.picking import index_of
from ..view.match_view import MatchView
from .card_stats import CardStat, CardStats
from .secrecy import is_secret
from .side_buttons import teach_button_box
from .status_rows import status_rows
from .unit_rows import paint_unit_rows
from .work_row import queue_rows
from .worker_rows import worker_rows

_WIDTH, _NARROW = 540, 480
_ROW = 17
_HEADER = 52
_STAT = 100  # width of a column of stats
_ABOVE = 30  # room left for the note over the buttons


def paint_inspector(view: MatchView) -> None:
    insight = view.insight
    if insight.picked and (index := index_of(view.readout, insight.picked)) is not None:
        around = bool(insight.overlays), teach_button_box(view)
        key = view.readout.tick, insight.is_following, view.playback.is_live, around
        view.ui.keep(_paint, view, index, key=key)


def _paint(view: MatchView, index: int) -> None:
    ui, stage, frame, room = view.ui, view.stage, view.readout, view.ui.layout.clear
    figure = frame.figures[index]
    name, team = stage.kinds[figure["kind"]], int(figure["team"])
    kind, is_unit = stage.rules.kind(name), name in stage.rules.units
    numbers = CardStats(stage, frame, figure)
    stats = numbers.listed()
    facts = _unit_rows(view, index) if is_unit else _building_rows(view, figure, kind)
    if work := worker_rows(stage.rules, frame, figure):  # a worker on duty has no order, squad or machine to tell of
        facts = work + (facts[-1:] if is_unit else facts)
    facts += queue_rows(view, figure)
    facts += status_rows(view, int(figure["id"]))
    width = min(_WIDTH if is_unit else _WIDTH - _STAT, room.width)
    rows = max(len(facts), -(-len(stats) // 2) if is_unit else len(stats))
    columns = min(-(-len(stats) // rows), 2 if room.width >= _NARROW else 1)
    height = _HEADER + rows * _ROW + 10
    left = min(max(ui.area.center[0] - width / 2, room.left), room.right - width)
    box = Box(left, room.bottom - _ABOVE - height, width, height)
    ui.panel(box, 0.95)
    paint_unit_rows(view, box)

    portrait = Box(box.left + 10, box.top + 8, 38, 38)
    ui.inset(portrait, 6)
    ui.icon(view.field.sprite_table.icon[int(figure["kind"])], portrait.grown(-2), ui.theme.teams[team])
    left, right = portrait.right + 10, box.right - 36 - 88 * is_unit
    title = HEADING.fit(_title(view, figure), right - left)
    ui.text(title, (left, box.top + 19), HEADING, ui.theme.team_text[team])
    if kind.health:
        full = numbers.full_health()
        words = f"{np.ceil(figure['health'] * full - 1e-3):,.0f} of {full:,.0f} health"
        bar = min(120, (right - left) * 0.4)
        ui.meter(Box(left, box.top + 35, bar, 6), float(figure["health"]), team)
        ui.text(words, (left + bar + 8, box.top + 38), SMALL, ui.theme.muted)
    elif kind.domination:
        place = Places(stage, frame).name(figure)
        ui.text(place.capitalize(), (left, box.top + 38), SMALL, ui.theme.muted)
    ui.close_button((box.right - 19, box.top + 21), view.insight.release)
    if is_unit:
        following = view.insight.is_following
        label = "Following" if following else "Follow"
        ui.button(Box(right + 4, box.top + 9, 84, 24), label, view.insight.toggle_follow, primary=following)

    top, edge = box.top + _HEADER + _ROW / 2 + 2, box.right - columns * _STAT - 12
    for place, (label, words) in enumerate(facts):
        ui.text(label, (box.left + 12, top + place * _ROW), SMALL, ui.theme.muted)
        ui.text(words, (box.left + 58, top + place * _ROW), SMALL, ui.theme.text, room=edge - box.left - 66)
    if stats:
        ui.box(Box(edge, top - 7, 1, rows * _ROW - 3), ui.theme.line)
    for place, stat in enumerate(stats[: rows * columns]):
        x, y = edge + place // rows * _STAT, top + place % rows * _ROW
        color = ui.theme.text if stat.value == stat.usual else ui.theme.accent
        value = _marked(stat)
        ui.text(stat.label, (x + 12, y), SMALL, ui.theme.muted, room=_STAT - 14 - BOLD.width(value))
        ui.text(value, (x + _STAT, y), BOLD, color, "right")


def _title(view: MatchView, figure: Any) -> str:
    name, team = view.stage.kinds[figure["kind"]], figure["team"]
    if team:
        return f"{view.ui.theme.names[team]} {plain(name)}"
    return f"Neutral {plain(name)}" if view.stage.rules.kind(name).can_be_neutral else spoken(name)


def _marked(stat: CardStat) -> str:
    arrow = "\N{UPWARDS ARROW}" if stat.value > stat.usual else "\N{DOWNWARDS ARROW}" * (stat.value < stat.usual)
    return arrow + number(stat.value)


def _unit_rows(view: MatchView, index: int) -> list[tuple[str, str]]:
    stage, frame, figure = view.stage, view.readout, view.readout.figures[index]
    order, squad, state, fired = "None", "None", "Stands, and fights what comes in range", "Nothing since its order"
    for record in frame.squads[(frame.squads["id"] == figure["squad"]) & (frame.squads["order"] > 0)]:
        order = spoken(Order(record["order"]).name)
        squad = f"{counted(int(record['members']), 'unit')}, set to {plain(stage.squad_states[record['state']][1])}"
    if figure["state"] >= 0:
        state = spoken(stage.states[figure["state"]][1])
    if (target := index_of(frame, int(figure["target"]))) is not None:
        state += f", against {_title(view, frame.figures[target])}"
    if figure["transition"] >= 0:
        machine, row = stage.transitions[figure["transition"]]
        fired = f"{spoken(row)}: {plain(stage.rules.behaviors[machine].transitions[row].when)}"
    way = float(np.abs(np.diff(view.insight.renderer.path_predictor.path(frame, index))).sum()) / TILE
    path = f"{counted(max(round(way), 1), 'tile')} to go" if way else "None"
    return [("Order", order), ("Squad", squad), ("State", state), ("Fired", fired), ("Path", path)]


def _building_rows(view: MatchView, figure: Any, kind: KindRule) -> list[tuple[str, str]]:
    frame, stage, team, names = view.readout, view.stage, int(figure["team"]), view.ui.theme.names
    radius = kind.domination.radius if kind.domination else stage.rules.rules.castles.alarm_radius
    units = frame.figures.compress(view.field.sprite_table.is_unit.take(frame.figures["kind"]))
    near = units[np.hypot(units["x"] - figure["x"], units["y"] - figure["y"]) <= radius]
    lines = [("Owner", names[team]), ("Near", _by_team(view, np.bincount(near["team"])))]
    if figure["work_left"]:
        lines.append(("Built", f"{int(100 * (1 - figure['work_left']))}%"))
    if kind.vital or kind.domination:
        squads = frame.squads
        bound = squads[(squads["goal_x"] == figure["x"]) & (squads["goal_y"] == figure["y"])]
        lines.append(("Sent", _by_team(view, np.bincount(bound["team"], bound["members"]))))
    if kind.vital and team and not is_secret(view, team):
        standing = frame.teams[team - 1]
        lines.append(("Plan", f"{spoken(standing.state)}, with {standing.gold:,.0f} gold in hand"))
    if (target := index_of(frame, int(figure["target"]))) is not None:
        lines.append(("Target", _title(view, frame.figures[target])))
    return lines


def _by_team(view: MatchView, counts: Array) -> str:
    names = ["neutral", *view.ui.theme.names[1:]]
    return listed([f"{count:,.0f} {names[team]}" for team, count in enumerate(counts) if count] or ["No units"])
