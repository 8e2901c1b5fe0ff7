"""The lower part of a team's card, in rules that have an economy: its population, resources, work and upgrades."""

from typing import NamedTuple

from ....engine.render import Box, faded
from ....engine.words import brief, spoken
from ...generals.wording import number
from ...model.frame import Standing
from ...model.prices import by_resource, goods
from ...model.rules import GameRules, once_per_rulebook
from ...systems.catalog import has_housing
from ..assets.ui import BOLD, MICRO, SMALL, TINY, Ui
from ..view.match_view import MatchView
from .tips import Tip
from .work_row import WORK_HEIGHT, has_work, paint_work

_LINE = 17
_FOOT = 5
_MOST_LINES = 3
_SPELLED_WIDTH = 100  # the least for a cell with a name and a rate
_SHORT_WIDTH = 50  # for one with initials and a stock
_VALUE_WIDTH, _RATE_WIDTH = 32, 27
_LEAST_NAME = 56  # width from which the start of a long name says more than its initials
_GAP = 9


class _Cell(NamedTuple):
    name: str
    initials: str
    value: str
    rate: str
    is_alarming: bool
    words: str  # all of it, for a tip


@once_per_rulebook
def spendable(rules: GameRules) -> list[str]:
    """The resources that are part of a price or an upkeep. Any others are scores, and show under the clock."""
    amounts = [*(good.cost for good in goods(rules).values()), *(kind.upkeep for kind in rules.kinds.values())]
    named = {name for amount in amounts for name in by_resource(amount)}
    return [name for name in rules.resources if name in named]


def economy_height(rules: GameRules, width: float) -> float:
    """It does not change during a match, so the panels under it keep still."""
    height = _grid(rules, width)[0] * _LINE + WORK_HEIGHT * has_work(rules)
    return height and height + _FOOT


def _grid(rules: GameRules, width: float) -> tuple[int, int]:
    """Its lines and columns."""
    cells = len(spendable(rules)) + has_housing(rules)
    spelled, short = (max(int((width + _GAP) // (least + _GAP)), 1) for least in (_SPELLED_WIDTH, _SHORT_WIDTH))
    columns = spelled if cells <= spelled * _MOST_LINES else short
    lines = min(-(-cells // columns), _MOST_LINES)
    return lines, min(max(-(-cells // max(lines, 1)), 2), columns)


def paint_economy(view: MatchView, box: Box, team: int) -> None:
    ui, rules, standing = view.ui, view.stage.rules, view.readout.teams[team - 1]
    (lines, columns), cells = _grid(rules, box.width), _cells(rules, standing)
    rows = (Box(box.left, box.top + 2 + line * _LINE, box.width, _LINE) for line in range(lines))
    places = [place for row in rows for place in row.columns(columns, _GAP)]
    if len(cells) > len(places):
        cells, rest = cells[: len(places) - 1], cells[len(places) - 1 :]
        color = ui.theme.alarm if any(cell.is_alarming for cell in rest) else ui.theme.muted
        ui.text(f"{len(rest)} more", (places[-1].left, places[-1].center[1]), SMALL, color)
        ui.hotspot(places[-1], Tip("Other resources", [f"{cell.name}: {cell.words}" for cell in rest]))
    for place, cell in zip(places, cells, strict=False):
        _paint_cell(ui, place, cell)
    if has_work(rules):
        paint_work(view, box.indented(0, lines * _LINE + 2)._replace(height=WORK_HEIGHT), team)


def _cells(rules: GameRules, standing: Standing) -> list[_Cell]:
    cells = []
    if (housing := standing.housing) is not None:
        is_full = standing.population >= housing
        words = f"{number(standing.population)}, with housing for {number(housing)}"
        value = f"{signed(standing.population, '')}/{signed(housing, '')}"
        cells.append(_Cell("Population", "", value, "full" * is_full, is_full, words))
    for name, initials in zip(spendable(rules), _initials(rules), strict=True):
        stock, rate = standing.resources.get(name, 0), standing.rates.get(name, 0)
        change = f", {'falling' if rate < 0 else 'rising'} by {number(abs(rate))} a second" if rate else ""
        value, words = "\N{MINUS SIGN}" * (stock <= -1) + brief(abs(stock)), f"{int(stock):,} in hand{change}"
        cells.append(_Cell(spoken(name), initials, value, signed(rate) if rate else "", rate < 0, words))
    return cells


@once_per_rulebook
def _initials(rules: GameRules) -> list[str]:
    """Two letters for each resource: its first, and the next that tells it from the others."""
    found: list[str] = []
    for name in map(spoken, spendable(rules)):
        later = [word[0] for word in name.split()[1:]] + list(name[1:].replace(" ", ""))
        found.append(next((name[0] + letter for letter in later if name[0] + letter not in found), name[:2]))
    return found


def signed(amount: float, plus: str = "+") -> str:
    """
    >>> signed(2.54), signed(0.25), signed(12_345), signed(-30).replace("\N{MINUS SIGN}", "-")
    ('+2.5', '+0.25', '+12.3k', '-30')
    """
    size = f"{round(abs(amount), 2):.2g}" if abs(amount) < 10 else brief(abs(amount))
    return ("\N{MINUS SIGN}" if amount < 0 else plus) + size


def _paint_cell(ui: Ui, box: Box, cell: _Cell) -> None:
    """The name at the left and the numbers at the right. Room is kept for them, so the name stays as they change."""
    theme, y, right, is_short = ui.theme, box.center[1], box.right, box.width < _SPELLED_WIDTH
    hovered = ui.hotspot(box, Tip(cell.name, [cell.words]))
    chip = Box(box.left - 3, box.top + 1, box.width + 6, box.height - 2)
    ui.box(chip, faded(theme.raised, 1 if hovered else 0.7), 3)
    if not is_short:
        right -= max(TINY.width(cell.rate) + 4, _RATE_WIDTH)
        ui.text(cell.rate, (right + 4, y), TINY, theme.alarm if cell.is_alarming else theme.muted)
    color = theme.alarm if cell.is_alarming else theme.text
    font = BOLD if BOLD.width(cell.value) <= right - box.left else MICRO
    ui.text(cell.value, (right, y), font, color, "right", room=right - box.left)
    spare = right - box.left - max(font.width(cell.value), _VALUE_WIDTH) - 2
    font = TINY if is_short else SMALL
    if spare >= min(font.width(cell.name), _LEAST_NAME):
        ui.text(cell.name, (box.left, y), font, theme.muted, room=spare)
    elif cell.initials and TINY.width(cell.initials) <= spare + 1:
        ui.text(cell.initials, (box.left, y), TINY, theme.muted)
    elif not cell.initials and spare >= 8:  # a head and shoulders
        ui.box(Box(box.left + 2, y - 5.5, 5, 5), theme.muted, 5)
        ui.box(Box(box.left, y + 0.5, 9, 5), theme.muted, 2.5)
