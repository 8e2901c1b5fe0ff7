"""The examples, as a table."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from ....engine.ai.example_editing import contradictions, strays
from ....engine.ai.examples import TrainingSet
from ....engine.render.box import Box, Point
from ....engine.render.colors import BLACK, CLEAR, faded, mixed
from ....engine.words import counted, listed, spoken
from ..panels.brain_state import TINY
from ..panels.widgets import button, caption, plate
from ..resources import Resources
from .cell_editor import Typist
from .controls import CAPTION, PAD, label_of, typed
from .draft import Bench

_ROW = 19
_HEADS = 44
_NUMBERS = 30  # width of the column of row numbers
_LEAST_COLUMN = 38
_BAR = 9
_BUTTON = 26
_HEAD = TINY._replace(size=10)


def paint_table(
    studio: Resources, box: Box, bench: Bench, typist: Typist, buttons: Mapping[str, Callable[[], None]]
) -> None:
    examples = bench.examples
    plate(studio, box, 0.95)
    inner = caption(
        studio, box.grown(-PAD)._replace(top=box.top + 4), "Examples", CAPTION, counted(len(examples), "row")
    )
    foot = Box(inner.left, box.bottom - _BUTTON - 10, inner.width, _BUTTON)
    grid = Box(
        inner.left + _NUMBERS, inner.top + _HEADS, inner.width - _NUMBERS - _BAR, foot.top - 6 - inner.top - _HEADS
    )
    typist.room = rows, columns = int(grid.height // _ROW), min(int(grid.width // _LEAST_COLUMN), len(examples.names))
    typist.scroll(0)
    shown = range(typist.first_column, typist.first_column + columns)
    lanes = {
        column: grid._replace(left=grid.left + n * grid.width / columns, width=grid.width / columns)
        for n, column in enumerate(shown)
    }
    clashing, fault = _faults(examples)
    _heads(studio, lanes, bench)
    _rows(studio, lanes, bench, typist, clashing)
    if len(examples) > rows:
        _scroll_bar(studio, Box(grid.right + 3, grid.top, _BAR, grid.height), typist, len(examples))
    if columns < len(examples.names):
        buttons = {**buttons, "←": lambda: typist.scroll(0, -columns), "→": lambda: typist.scroll(0, columns)}
    left = foot.left
    for label, press in buttons.items():
        button(studio, foot._replace(left=left, width=(width := 7.5 * len(label) + 20)), label, press)
        left += width + 6
    words, ink = fault or "Click a cell and type", studio.theme.alarm if fault else studio.theme.muted
    studio.canvas.text(TINY.fit(words, foot.right - left), (foot.right, foot.center[1]), TINY, ink, "right")


@lru_cache(maxsize=1)
def _faults(examples: TrainingSet) -> tuple[set[int], str]:
    """The rows that contradict another, and words for the first thing that a network could not learn."""
    clashes = contradictions(examples)
    disagreements = (f"Rows {listed(list(map(str, rows)))} disagree" for rows in clashes)
    outliers = (f"Row {stray.row} is outside 0 to 1" for stray in strays(examples))
    return {row for rows in clashes for row in rows}, next(disagreements, "") or next(outliers, "")


def _heads(studio: Resources, lanes: Mapping[int, Box], bench: Bench) -> None:
    canvas, theme, inputs = studio.canvas, studio.theme, len(bench.senses)
    labels = [*map(label_of, bench.senses), *map(spoken, bench.behaviors)]
    for title, ink, is_output in (("When it is told", theme.text, False), ("It should answer", theme.accent, True)):
        if group := [lane for column, lane in lanes.items() if (column >= inputs) == is_output]:
            rule = Box(group[0].left + 2, group[0].top - _HEADS + 14, group[-1].right - group[0].left - 4, 1)
            canvas.text(TINY.fit(title, rule.width), (rule.center[0], rule.top - 8), TINY, ink, "center")
            canvas.box(rule, faded(ink, 0.4))
    for column, lane in lanes.items():
        first, *rest = _HEAD.wrap(labels[column], max(lane.width - 14, _LEAST_COLUMN - 1)) or [""]
        lines = [first, _HEAD.fit(" ".join(rest), lane.width - 2)] if rest else [first]
        for place, line in enumerate(reversed(lines)):
            canvas.text(line, (lane.center[0], lane.top - 9 - 11 * place), _HEAD, theme.muted, "center")


def _rows(studio: Resources, lanes: Mapping[int, Box], bench: Bench, typist: Typist, clashing: set[int]) -> None:
    canvas, theme, first, grid = studio.canvas, studio.theme, typist.first_row, next(iter(lanes.values()))
    height = grid.height / typist.room[0]
    for row, values in enumerate(bench.examples.rows[first - 1 :][: typist.room[0]].tolist(), first):
        top = grid.top + (row - first) * height
        ink = theme.alarm if row in clashing else theme.accent if row == typist.row else theme.muted
        canvas.text(str(row), (grid.left - 5, top + height / 2), _HEAD, ink, "right")
        for column, lane in lanes.items():
            box, value = Box(lane.left, top, lane.width, height).grown(-1), values[column]
            hovered = canvas.hotspot(box.grown(1), lambda _, at=(row, column): typist.point_at(*at))
            tint = theme.accent if column >= len(bench.senses) else theme.muted
            base = theme.raised if row == typist.row else mixed(theme.panel, BLACK, 0.25)
            edge = theme.accent if (row, column) == (typist.row, typist.column) else theme.line if hovered else CLEAR
            canvas.box(box, mixed(base, tint, 0.4 * min(max(value, 0), 1)), 3, edge, 1.2)
            if typist.cell == (row, column):
                typed(studio, box, typist.text, TINY)
            else:
                ink = faded(theme.muted, 0.6) if value == 0 else theme.text if 0 < value <= 1 else theme.alarm
                canvas.text(TINY.fit(f"{round(value, 3):g}", box.width - 2), box.center, TINY, ink, "center")


def _scroll_bar(studio: Resources, box: Box, typist: Typist, count: int) -> None:
    def press(at: Point) -> None:
        typist.scroll(round((at[1] - box.top) / box.height * count - typist.room[0] / 2) + 1 - typist.first_row)

    track, length = Box.around(box.center, 4, box.height), max(box.height * typist.room[0] / count, 12)
    top = box.top + (box.height - length) * (typist.first_row - 1) / (count - typist.room[0])
    hovered = studio.canvas.hotspot(box, press, drags=True)
    studio.canvas.box(track, faded(BLACK, 0.4), radius=2)
    studio.canvas.box(track._replace(top=top, height=length), studio.theme.muted if hovered else studio.theme.line, 2)
