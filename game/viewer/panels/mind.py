"""The mind panel: what one general last decided and why, its brain at work, what it wants, and what it senses."""

import re
from functools import partial

import numpy as np

from ....engine.render import CLEAR, Box, mixed, shapes
from ....engine.words import clock, spoken
from ...generals.wording import wording
from ...model.frame import Decision, Standing
from ...story.place_names import Places, nearest
from ..assets.ui import BODY, HEADING, SMALL, STRONG, TINY
from ..view.match_view import MatchView
from .battle_plan import paint_plan, plan_height, squads_of
from .brain_state import BrainState
from .brains import picture_of
from .portraits import general_name, paint_portrait
from .saving import SAVING_HEIGHTS, paint_saving
from .secrecy import is_secret

_PAD = 12
_ROW = 17
_CAPTION = 22
_TAB = 20
_HEADER = 40
_NOTE = 68  # in place of all the rest, for a general with nothing to show
_LEAST_PICTURE, _MOST_PICTURE = 104, 210
_SQUEEZED_PICTURE = 84  # the least, once the senses have given way
_RECENT = 6  # decisions whose senses show, for a brain that does not say which it reads


def paint_mind(view: MatchView) -> None:
    insight, frame = view.insight, view.readout
    if not insight.is_mind_open:
        return
    standing = frame.teams[insight.general - 1]
    alive = [team.alive for team in frame.teams]
    if squads_of(view, insight.general):
        view.ui.keep(_paint_with_plan, view, insight.general, key=frame.tick)
        return
    box = _locate_saving(view, insight.general)
    view.ui.keep(_paint, view, insight.general, box.height, key=(int(frame.seconds), standing.senses, alive))
    if box.height:  # it changes with every coin, so it is kept apart
        view.ui.keep(paint_saving, view, box, insight.general, key=frame.tick)


def _paint_with_plan(view: MatchView, team: int) -> None:
    column = view.ui.layout.right
    width, room = column.width - 2 * _PAD, column.height - _HEADER - 8
    box = Box(column.left + _PAD, column.top + _HEADER, width, min(plan_height(view, team, width), room))
    view.ui.panel(column._replace(height=_HEADER + box.height + 8), 0.95)
    _header(view, column, team)
    paint_plan(view, box, team)


def _locate_saving(view: MatchView, team: int) -> Box:
    standing, column = view.readout.teams[team - 1], view.ui.layout.right
    above, height, *_ = _share_room(column.height, standing)
    if standing.castle_health is None:
        above, height = _NOTE - 6, SAVING_HEIGHTS[1] * bool(standing.saving_for)
    height *= not is_secret(view, team)
    return Box(column.left + _PAD, column.top + _HEADER + above, column.width - 2 * _PAD, height)


def _paint(view: MatchView, team: int, saving: float) -> None:
    ui, standing, column = view.ui, view.readout.teams[team - 1], view.ui.layout.right
    decisions = view.playback.story.decision_log.decisions(team, view.readout.tick)
    rule, reword = view.stage.rules.generals[standing.general], partial(_with_place_names, view)
    brain = BrainState(rule, standing, decisions, ui.theme.team_text[team], reword)
    left, width, top = column.left + _PAD, column.width - 2 * _PAD, column.top + _HEADER
    if (is_hidden := is_secret(view, team)) or not standing.alive or standing.castle_health is None:
        words = "With no castle it has nothing to weigh: its army advances on the nearest enemy."
        if is_hidden:
            words = f"{ui.theme.names[view.playback.team]}, whose view this is, cannot read a rival's mind."
        ui.panel(column._replace(height=_HEADER + _NOTE + saving))
        _header(view, column, team)
        ui.paragraph(Box(left, top + 6, width, 60), words if standing.alive else "It is beaten.", ui.theme.muted)
        return

    senses, per_row = _senses_read(brain), 2
    decision, _, wants, spare = _share_room(column.height, standing)
    rows = int(min(-(-len(senses) // per_row), max((spare - _CAPTION - _LEAST_PICTURE) // _ROW, 0))) * bool(wants)
    below = (_CAPTION + rows * _ROW) * bool(rows)
    heights = decision, saving, _CAPTION + min(spare - below, _MOST_PICTURE), wants, below
    boxes = [Box(left, top + sum(heights[:place]), width, height) for place, height in enumerate(heights)]
    ui.panel(column._replace(height=_HEADER + sum(heights) + 8), 0.95)
    _header(view, column, team)
    _decision(view, boxes[0], brain)
    title, paint = picture_of(brain)
    paint(ui, ui.caption(boxes[2], title, _CAPTION), brain)
    if wants:
        span = view.stage.rules.viewer.insight.history
        _activations(view, ui.caption(boxes[3], "What it wants", _CAPTION, f"last {span} s"), brain, team)
    if rows:
        shown = senses[: rows * per_row]
        note = f"{len(shown)} of {len(senses)}" * (len(shown) < len(senses))
        _senses(view, ui.caption(boxes[4], "What it senses", _CAPTION, note), brain, shown, rows)


def _share_room(height: float, standing: Standing) -> tuple[float, ...]:
    """The heights of the decision, the saving and the activations, and what is left for the picture and the senses."""
    bare, explained = (one * bool(standing.why) for one in SAVING_HEIGHTS)
    decision, wants = 28 + 3 * _ROW + 6, _CAPTION + _ROW * len(standing.activations) + 2
    forms = (decision, explained, wants), (decision - _ROW, explained, wants), (decision, bare, wants)
    room = height - _HEADER - _CAPTION - 8
    form = next((one for one in forms if room - sum(one) >= _SQUEEZED_PICTURE), (decision - _ROW, explained, 0))
    return *form, room - sum(form)


def _with_place_names(view: MatchView, words: str) -> str:
    """Replace a brain's "mine 3" with the name that the commentary uses, such as "the north mine"."""
    sites = {str(number): site for number, site in enumerate(view.stage.landscape.sites, 1)}

    def named(found: re.Match[str]) -> str:
        site, places = sites.get(found[1]), Places(view.stage, view.readout)
        mine = nearest(places.mines, (site.x, site.y)) if site else None
        return found[0] if mine is None else places.name(mine)

    return re.sub(r"(?<=march on )mine (\d+)", named, words)


def _header(view: MatchView, panel: Box, team: int) -> None:
    """Whose mind it is, and a tab for each team."""
    ui, teams = view.ui, view.readout.teams
    y, pitch = panel.top + _HEADER / 2 + 1, min(_TAB + 4, panel.width * 0.4 / len(teams))
    ui.close_button((panel.right - _PAD - 7, y), view.insight.toggle_mind)
    start = panel.right - _PAD - 22 - pitch * len(teams)
    for other, standing in enumerate(teams, 1):
        tab = Box(start + (other - 1) * pitch, y - _TAB / 2, pitch, _TAB)
        hovered = ui.hotspot(tab, partial(lambda number, _: view.insight.show_general(number), other))
        side = pitch - (2 if other == team else 5 if hovered else 8)
        fill = ui.theme.teams[other] if standing.alive else CLEAR
        rim = ui.theme.text if other == team else ui.theme.team_text[other]
        ui.box(Box.around(tab.center, side, side), fill, side, rim, 1.6)
    row, rules = Box(panel.left + _PAD, panel.top, panel.width, _HEADER), view.stage.rules
    left = paint_portrait(ui, rules, teams[team - 1].general, team, row, _HEADER - 10).left
    name, general = ui.theme.names[team], general_name(rules, teams[team - 1].general)
    has_room = left + HEADING.width(f"{name}'s mind") + 8 + SMALL.width(general) < start
    title = HEADING.fit(f"{name}'s mind" if has_room else name, start - left - 4)
    ui.text(title, (left, y), HEADING, ui.theme.team_text[team])
    left += HEADING.width(title) + 8
    if left + 20 < start:
        ui.text(general, (left, y + 2), SMALL, ui.theme.muted, room=start - left)


def _decision(view: MatchView, box: Box, brain: BrainState) -> None:
    ui, last = view.ui, brain.last
    card = Box(box.left - 4, box.top, box.width + 8, box.height - 2)
    ui.box(card, mixed(ui.theme.panel, brain.color, 0.13), radius=6)
    inner = card.grown(-8)
    when = f"decided at {clock(last.tick / view.stage.rules.rules.tick_rate)}" if last else "from the start"
    ui.text(when, (inner.right, card.top + 15), SMALL, ui.theme.muted, "right")
    state = STRONG.fit(spoken(brain.standing.state), inner.width - SMALL.width(when) - 8)
    ui.text(state, (inner.left, card.top + 15), STRONG, ui.theme.accent)
    words, room = brain.reword(_reason(last)), int((card.height - 28) // _ROW)
    fonts = (BODY._replace(size=size) for size in (13, 12, 11))
    font = next((font for font in fonts if len(font.wrap(words, inner.width)) * font.size <= room * 15), TINY)
    lines = font.wrap(words, inner.width, int(room * 15 // font.size))
    pitch = min(_ROW, (card.height - 30) / len(lines))
    ui.text_lines(lines, (inner.left, card.top + 26 + pitch / 2), pitch, font, ui.theme.text)


def _reason(decision: Decision | None) -> str:
    words = decision.reason if decision else "It has not yet had cause to change its mind"
    return f"{words[:1].upper()}{words[1:].rstrip('.')}."


def _activations(view: MatchView, box: Box, brain: BrainState, team: int) -> None:
    """For each behavior, a strip of its activation up to now, which is at the right."""
    ui, span = view.ui, view.stage.rules.viewer.insight.history
    history = view.playback.story.decision_log.activations(team, view.readout.seconds, span)
    now = brain.standing.activations
    for place, (behavior, level) in enumerate(now.items()):
        y, leads = box.top + (place + 0.5) * _ROW, level > 0 and level == max(now.values())
        ui.text(spoken(behavior), (box.left, y), SMALL, ui.theme.text if leads else ui.theme.muted)
        color = ui.theme.accent if leads else ui.theme.muted
        ui.text(f"{level:.0%}", (box.right, y), SMALL._replace(bold=leads), color, "right")
        inset = Box(box.left + 84, y - 7, box.width - 84 - 38, 14)
        ui.inset(inset, 2, 0.35)
        # A run of equal seconds is one bar, or seams would show.
        levels, second = np.append(history[:-1, place], np.clip(level, 0, 1)), inset.width / span
        starts = np.flatnonzero(np.diff(levels, prepend=-1))
        widths, heights = np.diff(starts, append=len(levels)) * second, levels[starts] * inset.height
        x = inset.right - (len(levels) - starts) * second + widths / 2
        fill = mixed(ui.theme.panel, brain.color, 0.85)
        bars = shapes(x, inset.bottom - heights / 2, widths + 0.7, heights, fill=fill)
        ui.marks(bars.compress(heights > 0.2))


def _senses_read(brain: BrainState) -> list[str]:
    """The senses that a brain reads. Those of its last decision come first, so that they are left out last."""
    told = [name for decision in reversed(brain.decisions[-_RECENT:]) for name in decision.values]
    read = brain.rule.senses_read() or [name for name in dict.fromkeys(told) if name in brain.standing.senses]
    return sorted(read, key=lambda name: not (brain.last and name in brain.last.values))


def _senses(view: MatchView, box: Box, brain: BrainState, shown: list[str], rows: int) -> None:
    ui, senses = view.ui, brain.standing.senses
    plain, gap = (SMALL, 16) if box.width > 280 else (TINY, 10)
    pitch = (box.width + gap) / -(-len(shown) // rows)
    for place, name in enumerate(name for name in senses if name in shown):
        left, y, words = box.left + place // rows * pitch, box.top + (place % rows + 0.5) * _ROW, wording(name)
        value, font = words.spell(senses[name]), plain._replace(bold=True)
        mattered = bool(brain.last and name in brain.last.values)
        label = plain.fit(words.label, pitch - gap - 3 - font.width(value))
        ui.text(label, (left, y), plain, ui.theme.text if mattered else ui.theme.muted)
        ui.text(value, (left + pitch - gap, y), font, ui.theme.accent if mattered else ui.theme.text, "right")
