"""A team's card, which says as much as its width allows."""

from typing import NamedTuple

import numpy as np

from ....engine.render import BLACK, Box, faded, mixed
from ....engine.render.lettering import Font
from ....engine.words import brief, counted, spoken
from ...generals.wording import number
from ...model.frame import Standing
from ...model.rules import GameRules, once_per_rulebook
from ...story.lead import soldiers
from ..assets.ui import BOLD, HEADING, SMALL, STRONG
from ..view.match_view import MatchView
from .economy import economy_height, paint_economy, signed
from .portraits import general_name, paint_portrait
from .secrecy import is_secret
from .tips import Tip
from .work_row import has_work

_WIDE = 290  # from this width, economy and army share a row
_ROOMY = 200  # from this width, the general's state shows
_FACTION_AND_STATE = 270  # the same, beside a faction
_CRAMPED = 140  # under this width, words go
_SPACE = 3  # the least between two tallies
_MOST_BESIDE_GOLD = 4  # kinds for sale; with more, the army has a line of its own
_ARMY_LINE = 25
_LOWEST_ROW = 18  # to which icons shrink before the kinds give way to a total
_COIN = -1  # in place of a kind


class _CardFigure(NamedTuple):
    kind: int | None  # whose icon goes before it
    text: str
    color: int


def extra_height(rules: GameRules, width: float) -> float:
    """By how much a card grows downward for its army and its economy."""
    return _army_height(rules, width) + economy_height(rules, width - 2 * _margin(width))


def _army_height(rules: GameRules, width: float) -> float:
    return _ARMY_LINE * (width >= _WIDE and _most_for_sale(rules) > _MOST_BESIDE_GOLD and has_work(rules))


@once_per_rulebook
def _most_for_sale(rules: GameRules) -> int:
    """The most kinds of unit that one team can buy."""
    priced = {name for name, unit in rules.units.items() if unit.cost}
    return max((len(priced.intersection(one.units)) for one in rules.factions.values()), default=len(priced))


def _margin(width: float) -> float:
    return 10 if width >= _ROOMY else 5


def paint_card(view: MatchView, box: Box, team: int) -> None:
    ui, standing = view.ui, view.readout.teams[team - 1]
    is_shown = standing.alive and not is_secret(view, team)
    pad, extra = _margin(box.width), extra_height(view.stage.rules, box.width) * is_shown
    ui.panel(box._replace(height=box.height + extra), 0.93 if standing.alive else 0.7)
    army_height = _army_height(view.stage.rules, box.width)
    if extra:
        ui.box(lower := Box(box.left + pad, box.bottom - 1, box.width - 2 * pad, 1), faded(ui.theme.line, 0.7))
        if army_height:
            _army(view, lower._replace(top=box.bottom + 1, height=army_height - 1), team, BOLD)
        paint_economy(view, lower._replace(top=box.bottom, height=extra).indented(0, army_height), team)
    is_wide, has_castle = box.width >= _WIDE, standing.castle_health is not None
    ui.swatch(Box(box.left + pad * 0.7, box.top + 8, pad * 0.6, box.height - 16), team)
    inner = Box(box.left + pad * 2.2, box.top, box.width - pad * 3.2, box.height)
    _heading(view, inner._replace(height=32 if is_wide else 27), team, HEADING if is_wide else STRONG)
    if not is_shown:
        out = f"Out, with {brief(standing.losses)} fallen" if box.width >= _CRAMPED else "Out"
        words = SMALL.fit("In the fog" if standing.alive else out, inner.width)
        ui.text(words, (inner.left, box.top + 44), SMALL, ui.theme.muted)
        return

    fallen = [_CardFigure(None, f"{brief(standing.losses)} fallen", ui.theme.muted)]
    first = _economy(view, standing, box.width >= _CRAMPED) if has_castle else fallen
    if is_wide:
        row = inner._replace(top=box.top + 27 + 6 * (not has_castle), height=25)
        split = row.width * (0.5 if has_castle else 0.3)
        _row(view, row._replace(width=split), team, STRONG, first)
        if army_height:
            words = counted(soldiers(view.stage.rules, standing), "soldier")
            ui.text(words, (row.right, row.center[1]), STRONG, ui.theme.text, "right", room=row.width - split - _SPACE)
        else:
            _army(view, row.indented(split), team, STRONG)
    else:
        _row(view, inner._replace(top=box.top + 23, height=17), team, BOLD, first)
        _army(view, inner._replace(top=box.top + 40, height=18), team, BOLD)
    if standing.castle_health is not None:
        foot = inner._replace(top=box.bottom - (19 if is_wide else 15), height=14)
        _castle(view, foot, team, standing.castle_health, is_wide)


def _heading(view: MatchView, row: Box, team: int, font: Font) -> None:
    ui, standing = view.ui, view.readout.teams[team - 1]
    y, right = row.center[1], row.right
    faction = view.stage.factions[team - 1]
    has_room = row.width >= (_ROOMY if faction is None else _FACTION_AND_STATE)
    if standing.alive and has_room and not is_secret(view, team):
        state = SMALL.fit(spoken(standing.state), row.width * 0.36)
        chip = Box(right - SMALL.width(state) - 14, y - 9, SMALL.width(state) + 14, 18)
        ui.box(chip, ui.theme.raised, radius=9)
        ui.text(state, chip.center, SMALL, ui.theme.text, "center")
        right = chip.left - 4
    ui.hotspot(row, _tip(view, team))
    if row.width >= _CRAMPED:
        row = paint_portrait(ui, view.stage.rules, standing.general, team, row, row.height - 6)
    name = font.fit(ui.theme.names[team], row.width * 0.55)
    ui.text(name, (row.left, y), font, ui.theme.team_text[team] if standing.alive else ui.theme.muted)
    notes = [general_name(view.stage.rules, standing.general), *([spoken(faction)] if faction else [])]
    if len(set(view.stage.difficulty)) > 1:
        notes.append(view.stage.difficulty[team - 1])
    if view.channel:
        notes.append(counted(view.channel.record(standing.general).wins, "win"))
    left = row.left + font.width(name) + 6
    while len(notes) > 1 and SMALL.width(" · ".join(notes)) > right - left:
        notes.pop()
    ui.text(" · ".join(notes), (left, y + font.size / 4 - 3), SMALL, ui.theme.muted, room=right - left)


def _tip(view: MatchView, team: int) -> Tip:
    """What a narrow card may have no room for."""
    standing, faction = view.readout.teams[team - 1], view.stage.factions[team - 1]
    general = general_name(view.stage.rules, standing.general)
    lines = [f"General: {general}", f"Difficulty: {view.stage.difficulty[team - 1]}"]
    if faction:
        lines.append(f"Faction: {spoken(faction)}")
    if standing.upkeep and not is_secret(view, team):
        lines.append(f"Gold a second: {number(standing.income)}, less {number(standing.upkeep)} for upkeep")
    return Tip(view.ui.theme.names[team], lines)


def _economy(view: MatchView, standing: Standing, is_spelled_out: bool) -> list[_CardFigure]:
    ui, mines = view.ui, np.flatnonzero(view.field.sprite_table.capture_radius)
    net = standing.income - standing.upkeep
    rate = signed(net) if standing.upkeep else f"+{brief(net)}"
    return [
        _CardFigure(_COIN, brief(standing.gold), ui.theme.accent),
        _CardFigure(None, rate + "/s" * is_spelled_out, ui.theme.alarm if net < 0 else ui.theme.muted),
        *(_CardFigure(int(kind), str(standing.mines), ui.theme.text) for kind in mines[:1]),
    ]


def _army(view: MatchView, row: Box, team: int, font: Font) -> None:
    """The count of each kind, or of those that the team has, or else the total."""
    ui, standing = view.ui, view.readout.teams[team - 1]
    known = (other for number, other in enumerate(view.readout.teams, 1) if not is_secret(view, number))
    fielded = {kind for other in known for kind in other.army_by_kind}
    if faction := view.stage.factions[team - 1]:
        fielded &= {*view.stage.rules.factions[faction].units, *standing.army_by_kind}
    counts = {kind: standing.army_by_kind.get(name, 0) for kind, name in enumerate(view.stage.kinds) if name in fielded}
    every = [
        _CardFigure(kind, brief(count), ui.theme.text if count else ui.theme.muted) for kind, count in counts.items()
    ]
    present = [tally for tally, count in zip(every, counts.values(), strict=True) if count]
    total = _CardFigure(max(counts, key=counts.__getitem__, default=None), brief(standing.army), ui.theme.text)
    low = Box.around(row.center, row.width, min(row.height, _LOWEST_ROW))
    forms = (row, every), (row, present), (low, present), (row, [total._replace(text=f"{total.text} in all")])
    fitting = ((box, one) for box, one in forms if sum(_widths(box, font, one)) + _SPACE * (len(one) - 1) <= box.width)
    box, tallies = next(fitting, (row, [total]))
    _row(view, box, team, font, tallies)


def _widths(row: Box, font: Font, tallies: list[_CardFigure]) -> list[float]:
    icons = {None: 0, _COIN: font.size + 3}
    return [icons.get(tally.kind, row.height * 0.9) + font.width(tally.text) for tally in tallies]


def _row(view: MatchView, row: Box, team: int, font: Font, tallies: list[_CardFigure]) -> None:
    """Tallies at an even pitch, so that they keep still as they change, or packed where that does not fit."""
    ui, y = view.ui, row.center[1]
    if sum(_widths(row, font, tallies)) + 2 * len(tallies) > row.width:
        tallies = [tally._replace(kind=None) if tally.kind == _COIN else tally for tally in tallies]
    widths, pitch = _widths(row, font, tallies), min(row.width / max(len(tallies), 1), 72)
    left = row.left
    for place, (tally, width) in enumerate(zip(tallies, widths, strict=True)):
        latest = row.right - sum(widths[place:]) - _SPACE * len(widths[place + 1 :])
        left = max(left, min(row.left + place * pitch, latest))
        if tally.kind == _COIN:
            coin = Box(left, y - font.size / 2, font.size, font.size)
            ui.box(coin, ui.theme.accent, font.size, mixed(ui.theme.accent, BLACK, 0.3), 2)
        elif tally.kind is not None:
            icon = Box(left - 1, row.top, row.height * 0.9, row.height)
            ui.icon(view.field.sprite_table.icon[tally.kind], icon, ui.theme.teams[team])
        ui.text(tally.text, (left + width, y), font, tally.color, "right")
        left += width + _SPACE


def _castle(view: MatchView, row: Box, team: int, health: float, is_labeled: bool) -> None:
    ui, y = view.ui, row.center[1]
    if is_labeled:
        is_low = health < view.resources.rules.viewer.effects.burning_below
        ui.text(f"Castle {health:.0%}", (row.left, y), SMALL, ui.theme.alarm if is_low else ui.theme.muted)
        row = row.indented(74)
    ui.meter(row._replace(top=y - 2.5, height=5), health, team)
