"""The menu's set-up panel: the scenario, its map, each team's general, faction and allies, and the mods."""

import math
from collections.abc import Callable, Collection
from functools import partial

from ....engine.render import CLEAR, Box, Minimap
from ....engine.words import listed, spoken
from ...model.quantities import TILE
from ..assets.ui import BANNER, BODY, LABEL, SMALL, Ui
from ..field.terrain import TerrainRenderer
from ..state.menu_choice import MenuChoice, OfferedMods, Page
from .portraits import general_name, paint_portrait

_PAD = 20
_ROW = 28
_PREVIEW_HEIGHT = 176
_TEAMS_TOP, _TEAMS_HEIGHT = 266, 140  # shared among the teams; what their steppers leave goes to descriptions
_LEVEL_WIDTH = 62
_PORTRAIT = 76  # at most
_TAB = 84, 20
_CASTLE, _BUILDING = 26, 15  # sizes of icons
_CHIP = 18  # the height of a mod's switch


def paint_setup_panel(
    ui: Ui, box: Box, choice: MenuChoice, terrain: TerrainRenderer, mods: OfferedMods, toggle_mod: Callable[[str], None]
) -> None:
    rules, lineup = choice.rules, choice.lineup
    ui.panel(box, 0.95)
    inner = box.grown(-_PAD)
    left, right = inner._replace(height=_ROW).columns(2, _PAD)
    ui.text(spoken(lineup.scenario), (left.left, inner.top + 18), BANNER, ui.theme.text, room=left.width)
    story = choice.error_text or rules.scenarios[lineup.scenario].description
    color = ui.theme.alarm if choice.error_text else ui.theme.text
    ui.paragraph(left._replace(top=inner.top + 44, height=76), story, color)
    steppers = [
        ("Map", spoken(lineup.map), choice.shift_map),
        ("Teams", str(len(lineup.generals)), choice.shift_teams),
        ("Seed", str(choice.setup.seed), choice.shift_seed),
    ]
    for place, (label, value, shift) in enumerate(steppers):
        ui.stepper(left._replace(top=inner.top + 122 + place * (_ROW + 5)), label, value, shift)
    _preview(ui, right._replace(height=_PREVIEW_HEIGHT), choice, terrain)
    caption = right._replace(top=inner.top + _PREVIEW_HEIGHT + 4, height=40)
    ui.paragraph(caption, rules.maps[lineup.map].description, ui.theme.muted)

    _tabs(ui, inner._replace(top=box.top + _TEAMS_TOP - _TAB[1] - 5, height=_TAB[1]), choice)
    pitch = _TEAMS_HEIGHT / math.ceil(len(lineup.generals) / 2)
    for index in range(len(lineup.generals)):
        cell = (right if index % 2 else left)._replace(top=box.top + _TEAMS_TOP + index // 2 * pitch, height=pitch)
        _PAINTERS[choice.page](ui, cell, choice, index)
    ui.box(inner._replace(top=box.top + _TEAMS_TOP + _TEAMS_HEIGHT, height=1), ui.theme.raised)
    row = inner._replace(top=box.top + _TEAMS_TOP + _TEAMS_HEIGHT + 9, height=_ROW)
    needed = [name for name in rules.scenario_mods if name not in mods.chosen]
    why = "In play already" if needed else "From the command line"
    paint_mods(ui, row, mods, [*mods.given, *needed], why, mods.chosen, toggle_mod)


def _preview(ui: Ui, room: Box, choice: MenuChoice, terrain: TerrainRenderer) -> None:
    rules, lineup = choice.rules, choice.lineup
    fitted = Minimap.fitted(terrain.area, room.grown(-4))
    preview = fitted._replace(box=Box.around(room.center, fitted.box.width, fitted.box.height))
    ui.inset(room, 5)
    ui.picture(terrain.thumbnail, preview.box)
    for thing in rules.maps[lineup.map].objects if rules.scenarios[lineup.scenario].objects else []:
        if (team := thing.team or 0) <= len(lineup.generals):
            kind = rules.buildings[rules.given_to(lineup.faction_of(team), thing.kind)]
            spot = preview.to_map(((thing.at[0] + 0.5) * TILE, (thing.at[1] + 0.5) * TILE))
            size, cell = _CASTLE if kind.vital else _BUILDING, ui.atlas.clips[kind.sprite]["idle"].first
            ui.icon(cell, Box.around(spot, size, size), ui.theme.teams[team])


def _tabs(ui: Ui, row: Box, choice: MenuChoice) -> None:
    """A line across the panel, which starts with a tab for each page if there are several."""
    for page in choice.pages if len(choice.pages) > 1 else ():
        tab, row = row._replace(width=_TAB[0]), row.indented(_TAB[0] + 5)
        ui.list_row(tab, partial(choice.turn_to, page), page == choice.page)
        ui.text(page.value, tab.center, SMALL, ui.theme.accent if page == choice.page else ui.theme.text, "center")
    ui.box(row._replace(top=row.center[1], height=1), ui.theme.raised)


def _general(ui: Ui, cell: Box, choice: MenuChoice, index: int) -> None:
    rules = choice.rules
    general, level = choice.lineup.generals[index], choice.lineup.difficulty[index]
    about = f"{rules.generals[general].description} {rules.difficulties[level].description}"
    below = _team(ui, cell, index, general_name(rules, general), choice.shift_general, spare=_LEVEL_WIDTH + 5)
    if (side := min(below.height - 8, _PORTRAIT)) >= _ROW:
        below = paint_portrait(ui, rules, general, index + 1, below._replace(height=side + 6), side)._replace(
            height=below.height
        )
    ui.paragraph(below, about, ui.theme.muted)
    handicap = Box(cell.right - _LEVEL_WIDTH, cell.top, _LEVEL_WIDTH, _ROW)
    ui.button(
        handicap, SMALL.fit(spoken(level), _LEVEL_WIDTH - 6), partial(choice.shift_difficulty, index, 1), font=SMALL
    )


def _faction(ui: Ui, cell: Box, choice: MenuChoice, index: int) -> None:
    name = choice.lineup.factions[index]
    about = choice.rules.factions[name].description if name else "It may buy all that has a price."
    below = _team(ui, cell, index, spoken(name) if name else "No faction", choice.shift_faction)
    ui.paragraph(below, about, ui.theme.muted)


def _allies(ui: Ui, cell: Box, choice: MenuChoice, index: int) -> None:
    allies = [ui.theme.names[team] for team in choice.allies_of(index)]
    words = f"With {listed(allies, most=1 if len(allies) > 2 else None)}" if allies else "Alone"
    _team(ui, cell, index, words, choice.shift_allies)


def _team(ui: Ui, cell: Box, index: int, value: str, shift: Callable[[int, int], None], spare: float = 0) -> Box:
    """A team's stepper, which leaves a `spare` width beside it. Returns the room under it."""
    row = cell._replace(width=cell.width - spare, height=_ROW)
    ui.stepper(row, ui.theme.names[index + 1], value, partial(shift, index), ui.theme.team_text[index + 1])
    return cell.indented(0, _ROW + 3)


_PAINTERS = {Page.GENERALS: _general, Page.FACTIONS: _faction, Page.ALLIANCES: _allies}


def paint_mods(
    ui: Ui,
    row: Box,
    mods: OfferedMods,
    fixed: Collection[str],
    why_fixed: str,
    chosen: Collection[str],
    toggle: Callable[[str], None],
) -> None:
    """A switch for each mod in two lines, and under them a hint, or what the one under the pointer does."""
    ui.text("Mods", (row.left, row.center[1]), BODY, ui.theme.muted)
    chips = row.indented(LABEL)
    hint = f"{why_fixed}: {', '.join(fixed)}" if fixed else "Click one to switch it on or off."
    lines = [chips._replace(top=chips.center[1] + shift, height=_CHIP) for shift in (-_CHIP - 1, 1)]
    places = [chip for line in lines for chip in line.columns(math.ceil(len(mods.descriptions) / len(lines)), 3)]
    for chip, (name, description) in zip(places, mods.descriptions.items(), strict=False):
        is_on = name in (*fixed, *chosen)
        if name not in fixed:
            ui.button(chip, "", partial(toggle, name))
        if ui.pointer_in(chip):
            hint = description
        ui.box(chip, CLEAR, 5, ui.theme.accent, border=is_on)
        label = SMALL.fit(spoken(name), chip.width - 8)
        ui.text(label, chip.center, SMALL, ui.theme.accent if is_on else ui.theme.text, "center")
    ui.text(hint, (chips.left, row.bottom + 17), SMALL, ui.theme.muted, room=chips.width)
