"""The mind panel: what one general last decided and why, its brain at work, what it wants, and what it senses."""

import re
from functools import partial

import numpy as np

from ....engine.render.box import Box
from ....engine.render.colors import BLACK, CLEAR, faded, mixed
from ....engine.render.quads import shapes
from ....engine.words import clock, spoken
from ...generals.wording import wording
from ...model.frame import Decision
from ...story.place_names import Places, nearest
from ..fonts import BODY, HEADING, SMALL, STRONG
from ..match_view import MatchView
from .brain_state import TINY, Thought
from .brains import picture_of
from .layout import lay_out
from .widgets import button, caption, closer, paragraph, plate

_PAD = 12
_ROW = 17
_CAPTION = 22
_TAB = 20
_HEADER = 40
_LEAST_PICTURE, _MOST_PICTURE = 104, 210
_PROSE = BODY._replace(size=13)
_RECENT = 6  # decisions whose senses show, for a brain that does not say which it reads


def paint_mind(show: MatchView) -> None:
    insight, frame = show.insight, show.readout
    if not insight.is_mind_open:
        return
    standing = frame.teams[insight.general - 1]
    alive = [team.alive for team in frame.teams]
    show.studio.canvas.keep(_paint, show, insight.general, key=(int(frame.seconds), standing.senses, alive))


def paint_mind_opener(show: MatchView) -> None:
    if not show.insight.is_mind_open:
        show.studio.canvas.keep(_paint_opener, show, key=None)


def _paint_opener(show: MatchView) -> None:
    column = lay_out(show.studio).right
    box = Box(column.right - 136, column.top, 136, 36)
    plate(show.studio, box)
    button(show.studio, box.grown(-5), "Generals' minds", show.insight.toggle_mind)


def _paint(show: MatchView, team: int) -> None:
    studio, standing, column = show.studio, show.readout.teams[team - 1], lay_out(show.studio).right
    decisions = show.playback.chronicle.memoir.decisions(team, show.readout.tick)
    rule, reword = show.stage.rules.generals[standing.general], partial(_with_place_names, show)
    thought = Thought(rule, standing, decisions, studio.theme.inks[team], reword)
    left, width, top = column.left + _PAD, column.width - 2 * _PAD, column.top + _HEADER
    if not standing.alive or standing.castle_health is None:
        words = "With no castle it has nothing to weigh: its army advances on the nearest enemy."
        plate(studio, column._replace(height=_HEADER + 68))
        _header(show, column, team)
        paragraph(
            studio, Box(left, top + 6, width, 60), words if standing.alive else "It is beaten.", studio.theme.muted
        )
        return

    # The decision and the activations always show. The senses give way to the picture where room is short.
    senses, per_row = _senses_read(thought), 2
    decision = 28 + 3 * _ROW + 6
    wants = _CAPTION + _ROW * len(standing.activations) + 2
    spare = column.height - _HEADER - decision - wants - 2 * _CAPTION - 8
    rows = int(min(-(-len(senses) // per_row), max((spare - _LEAST_PICTURE) // _ROW, 0)))
    picture = min(spare - rows * _ROW + _CAPTION * (not rows), _MOST_PICTURE)
    heights = decision, picture + _CAPTION, wants, (_CAPTION + rows * _ROW) * bool(rows)
    boxes = [Box(left, top + sum(heights[:place]), width, height) for place, height in enumerate(heights)]
    plate(studio, column._replace(height=_HEADER + sum(heights) + 8), 0.95)
    _header(show, column, team)
    _decision(show, boxes[0], thought)
    title, paint = picture_of(thought)
    paint(studio, caption(studio, boxes[1], title, _CAPTION), thought)
    span = show.stage.rules.viewer.insight.history
    _activations(show, caption(studio, boxes[2], "What it wants", _CAPTION, f"last {span} s"), thought, team)
    if rows:
        shown = senses[: rows * per_row]
        note = f"{len(shown)} of {len(senses)}" * (len(shown) < len(senses))
        _senses(show, caption(studio, boxes[3], "What it senses", _CAPTION, note), thought, shown, rows)


def _with_place_names(show: MatchView, words: str) -> str:
    """A brain knows a mine by its number among the sites, and the commentary by the compass."""
    sites = {str(number): site for number, site in enumerate(show.stage.landscape.sites, 1)}

    def named(found: re.Match[str]) -> str:
        site, places = sites.get(found[1]), Places(show.stage, show.readout)
        mine = nearest(places.mines, (site.x, site.y)) if site else None
        return found[0] if mine is None else places.name(mine)

    return re.sub(r"(?<=march on )mine (\d+)", named, words)


def _header(show: MatchView, panel: Box, team: int) -> None:
    """Whose mind it is, and a tab for each team."""
    canvas, theme, teams = show.studio.canvas, show.studio.theme, show.readout.teams
    y, pitch = panel.top + _HEADER / 2 + 1, min(_TAB + 4, panel.width * 0.4 / len(teams))
    closer(show.studio, (panel.right - _PAD - 7, y), show.insight.toggle_mind)
    start = panel.right - _PAD - 22 - pitch * len(teams)
    for other, standing in enumerate(teams, 1):
        tab = Box(start + (other - 1) * pitch, y - _TAB / 2, pitch, _TAB)
        hovered = canvas.hotspot(tab, partial(lambda number, _: show.insight.show_general(number), other))
        side = pitch - (2 if other == team else 5 if hovered else 8)
        fill = theme.teams[other] if standing.alive else CLEAR
        canvas.box(
            Box.around(tab.center, side, side), fill, side, theme.text if other == team else theme.inks[other], 1.6
        )
    left = panel.left + _PAD
    name, general = theme.names[team], teams[team - 1].general
    has_room = left + HEADING.width(f"{name}'s mind") + 8 + SMALL.width(general) < start
    title = HEADING.fit(f"{name}'s mind" if has_room else name, start - left - 4)
    canvas.text(title, (left, y), HEADING, theme.inks[team])
    left += HEADING.width(title) + 8
    if left + 20 < start:
        canvas.text(SMALL.fit(general, start - left), (left, y + 2), SMALL, theme.muted)


def _decision(show: MatchView, box: Box, thought: Thought) -> None:
    canvas, theme, last = show.studio.canvas, show.studio.theme, thought.last
    card = Box(box.left - 4, box.top, box.width + 8, box.height - 2)
    canvas.box(card, mixed(theme.panel, thought.ink, 0.13), radius=6)
    inner = card.grown(-8)
    when = f"decided at {clock(last.tick / show.stage.rules.rules.tick_rate)}" if last else "from the start"
    canvas.text(when, (inner.right, card.top + 15), SMALL, theme.muted, "right")
    state = STRONG.fit(spoken(thought.standing.state), inner.width - SMALL.width(when) - 8)
    canvas.text(state, (inner.left, card.top + 15), STRONG, theme.accent)
    words, room = thought.reword(_told(last)), int((card.height - 28) // _ROW)
    fonts = (_PROSE._replace(size=size) for size in (13, 12, 11))
    font = next((font for font in fonts if len(font.wrap(words, inner.width)) * font.size <= room * 15), TINY)
    lines, most = font.wrap(words, inner.width), int(room * 15 // font.size)
    if len(lines) > most:
        lines[most - 1 :] = [font.fit(" ".join(lines[most - 1 :]), inner.width)]
    pitch = min(_ROW, (card.height - 30) / len(lines))
    for place, line in enumerate(lines):
        canvas.text(line, (inner.left, card.top + 26 + (place + 0.5) * pitch), font, theme.text)


def _told(decision: Decision | None) -> str:
    words = decision.reason if decision else "It has not yet had cause to change its mind"
    return f"{words[:1].upper()}{words[1:].rstrip('.')}."


def _activations(show: MatchView, box: Box, thought: Thought, team: int) -> None:
    """For each behavior, a strip of its activation up to now, which is at the right."""
    canvas, theme, span = show.studio.canvas, show.studio.theme, show.stage.rules.viewer.insight.history
    history, now = (
        show.playback.chronicle.memoir.activations(team, show.readout.seconds, span),
        thought.standing.activations,
    )
    for place, (behavior, level) in enumerate(now.items()):
        y, leads = box.top + (place + 0.5) * _ROW, level > 0 and level == max(now.values())
        canvas.text(spoken(behavior), (box.left, y), SMALL, theme.text if leads else theme.muted)
        canvas.text(
            f"{level:.0%}", (box.right, y), SMALL._replace(bold=leads), theme.accent if leads else theme.muted, "right"
        )
        well = Box(box.left + 84, y - 7, box.width - 84 - 38, 14)
        canvas.box(well, faded(BLACK, 0.35), radius=2)
        # A run of equal seconds is one bar, or seams would show.
        levels, second = np.append(history[:-1, place], np.clip(level, 0, 1)), well.width / span
        starts = np.flatnonzero(np.diff(levels, prepend=-1))
        widths, heights = np.diff(starts, append=len(levels)) * second, levels[starts] * well.height
        x = well.right - (len(levels) - starts) * second + widths / 2
        bars = shapes(x, well.bottom - heights / 2, widths + 0.7, heights, fill=mixed(theme.panel, thought.ink, 0.85))
        canvas.marks(bars.compress(heights > 0.2))


def _senses_read(thought: Thought) -> list[str]:
    """Those that its last decision rested on come first, so that they are the last to be left out."""
    told = [name for decision in reversed(thought.decisions[-_RECENT:]) for name in decision.values]
    read = thought.rule.senses_read() or [name for name in dict.fromkeys(told) if name in thought.standing.senses]
    return sorted(read, key=lambda name: not (thought.last and name in thought.last.values))


def _senses(show: MatchView, box: Box, thought: Thought, shown: list[str], rows: int) -> None:
    canvas, theme, senses = show.studio.canvas, show.studio.theme, thought.standing.senses
    plain, gap = (SMALL, 16) if box.width > 280 else (TINY, 10)
    pitch = (box.width + gap) / -(-len(shown) // rows)
    for place, name in enumerate(name for name in senses if name in shown):
        left, y, words = box.left + place // rows * pitch, box.top + (place % rows + 0.5) * _ROW, wording(name)
        value, font = words.spell(senses[name]), plain._replace(bold=True)
        mattered = bool(thought.last and name in thought.last.values)
        label = plain.fit(words.label, pitch - gap - 3 - font.width(value))
        canvas.text(label, (left, y), plain, theme.text if mattered else theme.muted)
        canvas.text(value, (left + pitch - gap, y), font, theme.accent if mattered else theme.text, "right")
