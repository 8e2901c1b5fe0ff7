"""The menu's sheet: the scenario, a preview of its map, who leads each team, and the mods."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import partial

from ....engine.render.box import Box
from ....engine.render.colors import BLACK, CLEAR, faded
from ....engine.render.minimap import Minimap
from ....engine.words import spoken
from ...model.quantities import TILE
from ..field.terrain import Countryside
from ..fonts import BANNER, BODY, SMALL
from ..menu_choice import Selection
from ..offered_mods import Repertoire
from ..resources import Resources
from .widgets import button, paragraph, plate, stepper

_PAD = 20
_ROW = 28
_PREVIEW_HEIGHT = 176
_TEAMS_TOP, _TEAMS_HEIGHT = 252, 140  # shared among the teams; what their steppers leave goes to descriptions
_LEVEL_WIDTH = 62
_CASTLE, _BUILDING = 26, 15  # sizes of icons


def paint_playbill(
    studio: Resources,
    box: Box,
    selection: Selection,
    countryside: Countryside,
    mods: Repertoire,
    toggle_mod: Callable[[str], None],
) -> None:
    canvas, theme, rules, lineup = studio.canvas, studio.theme, selection.rules, selection.lineup
    plate(studio, box, 0.95)
    inner = box.grown(-_PAD)
    left = inner._replace(width=(inner.width - _PAD) / 2, height=_ROW)
    right = left._replace(left=inner.right - left.width)
    canvas.text(BANNER.fit(spoken(lineup.scenario), left.width), (left.left, inner.top + 18), BANNER, theme.text)
    story = selection.complaint or rules.scenarios[lineup.scenario].description
    paragraph(
        studio, left._replace(top=inner.top + 44, height=76), story, theme.alarm if selection.complaint else theme.text
    )
    steppers = [
        ("Map", spoken(lineup.map), selection.shift_map),
        ("Teams", str(len(lineup.generals)), selection.shift_teams),
        ("Seed", str(selection.billing.seed), selection.shift_seed),
    ]
    for place, (label, value, shift) in enumerate(steppers):
        stepper(studio, left._replace(top=inner.top + 122 + place * (_ROW + 5)), label, value, shift)
    _preview(studio, right._replace(height=_PREVIEW_HEIGHT), selection, countryside)
    caption = right._replace(top=inner.top + _PREVIEW_HEIGHT + 4, height=40)
    paragraph(studio, caption, rules.maps[lineup.map].description, theme.muted)

    canvas.box(inner._replace(top=box.top + _TEAMS_TOP - 8, height=1), theme.raised)
    pitch = _TEAMS_HEIGHT / math.ceil(len(lineup.generals) / 2)
    for index in range(len(lineup.generals)):
        cell = (right if index % 2 else left)._replace(top=box.top + _TEAMS_TOP + index // 2 * pitch, height=pitch)
        _team(studio, cell, selection, index)
    canvas.box(inner._replace(top=box.top + _TEAMS_TOP + _TEAMS_HEIGHT, height=1), theme.raised)
    row = inner._replace(top=box.top + _TEAMS_TOP + _TEAMS_HEIGHT + 9, height=_ROW)
    given = f"From the command line: {', '.join(mods.given)}" if mods.given else ""
    paint_mods(studio, row, mods.descriptions, mods.given, mods.chosen, toggle_mod, given)


def _preview(studio: Resources, room: Box, selection: Selection, countryside: Countryside) -> None:
    canvas, theme, rules, lineup = studio.canvas, studio.theme, selection.rules, selection.lineup
    fitted = Minimap.fitted(countryside.area, room.grown(-4))
    chart = fitted._replace(box=Box.around(room.center, fitted.box.width, fitted.box.height))
    canvas.box(room, faded(BLACK, 0.3), radius=5)
    canvas.picture(countryside.thumbnail, chart.box)
    for thing in rules.maps[lineup.map].objects if rules.scenarios[lineup.scenario].objects else []:
        if (team := thing.team or 0) <= len(lineup.generals):
            kind = rules.buildings[thing.kind]
            spot = chart.to_map(((thing.at[0] + 0.5) * TILE, (thing.at[1] + 0.5) * TILE))
            size, cell = _CASTLE if kind.vital else _BUILDING, studio.sprites.atlas.clips[kind.sprite]["idle"].first
            canvas.icon(cell, Box.around(spot, size, size), theme.teams[team])


def _team(studio: Resources, cell: Box, selection: Selection, index: int) -> None:
    theme, rules = studio.theme, selection.rules
    general, level = selection.lineup.generals[index], selection.lineup.difficulty[index]
    row = cell._replace(width=cell.width - _LEVEL_WIDTH - 5, height=_ROW)
    stepper(
        studio, row, theme.names[index + 1], general, partial(selection.shift_general, index), theme.inks[index + 1]
    )
    handicap = row._replace(left=cell.right - _LEVEL_WIDTH, width=_LEVEL_WIDTH)
    button(studio, handicap, "", partial(selection.shift_difficulty, index, 1))
    studio.canvas.text(SMALL.fit(spoken(level), _LEVEL_WIDTH - 6), handicap.center, SMALL, theme.text, "center")
    about = f"{rules.generals[general].description} {rules.difficulties[level].description}"
    paragraph(studio, cell._replace(top=row.bottom + 3, height=cell.height - _ROW - 3), about, theme.muted)


def paint_mods(
    studio: Resources,
    row: Box,
    descriptions: Mapping[str, str],
    fixed: Collection[str],
    chosen: Collection[str],
    toggle: Callable[[str], None],
    hint: str,
) -> None:
    """A switch for each mod, and under them the `hint`, or what the one under the pointer does."""
    canvas, theme, y = studio.canvas, studio.theme, row.center[1]
    canvas.text("Mods", (row.left, y), BODY, theme.muted)
    chips = row._replace(left=row.left + 56, width=row.width - 56)
    pitch = (chips.width + 5) / max(len(descriptions), 1)
    hint = hint or "Click one to switch it on or off."
    for place, (name, description) in enumerate(descriptions.items()):
        chip, is_on = chips._replace(left=chips.left + place * pitch, width=pitch - 5), name in (*fixed, *chosen)
        if name not in fixed:
            button(studio, chip, "", partial(toggle, name))
        if canvas.pointer and chip.holds(canvas.locate(canvas.pointer)):
            hint = description
        canvas.box(chip, CLEAR, 5, theme.accent, border=is_on)
        label = SMALL.fit(spoken(name), chip.width - 8)
        canvas.text(label, chip.center, SMALL, theme.accent if is_on else theme.text, "center")
    canvas.text(SMALL.fit(hint, chips.width), (chips.left, row.bottom + 14), SMALL, theme.muted)
