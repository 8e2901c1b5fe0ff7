"""The workshop's table of training examples."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from ....engine.ai.example_editing import contradictions, out_of_range
from ....engine.ai.examples import TrainingSet
from ....engine.render import BLACK, CLEAR, Box, Point, faded, mixed
from ....engine.words import counted, listed, spoken
from ..assets.ui import MICRO, TINY, Ui
from .cell_editor import CellEditor
from .controls import CAPTION, PAD, label_of, typed
from .draft import NetworkDraft

_ROW = 19
_HEADS = 44
_NUMBERS = 30  # width of the column of row numbers
_LEAST_COLUMN = 38
_BAR = 9
_BUTTON = 26


def paint_table(
    ui: Ui, box: Box, draft: NetworkDraft, editor: CellEditor, buttons: Mapping[str, Callable[[], None]]
) -> None:
    examples = draft.examples
    ui.panel(box, 0.95)
    inner = ui.caption(box.grown(-PAD)._replace(top=box.top + 4), "Examples", CAPTION, counted(len(examples), "row"))
    foot = Box(inner.left, box.bottom - _BUTTON - 10, inner.width, _BUTTON)
    grid = inner._replace(width=inner.width - _BAR, height=foot.top - 6 - inner.top).indented(_NUMBERS, _HEADS)
    editor.room = rows, columns = int(grid.height // _ROW), min(int(grid.width // _LEAST_COLUMN), len(examples.names))
    editor.scroll(0)
    shown = range(editor.first_column, editor.first_column + columns)
    lanes = dict(zip(shown, grid.columns(columns, 0), strict=True))
    clashing, fault = _faults(examples)
    _heads(ui, lanes, draft)
    _rows(ui, lanes, draft, editor, clashing)
    if len(examples) > rows:
        _scroll_bar(ui, Box(grid.right + 3, grid.top, _BAR, grid.height), editor, len(examples))
    if columns < len(examples.names):
        buttons = {**buttons, "←": lambda: editor.scroll(0, -columns), "→": lambda: editor.scroll(0, columns)}
    left = foot.left
    for label, press in buttons.items():
        ui.button(foot._replace(left=left, width=(width := 7.5 * len(label) + 20)), label, press)
        left += width + 6
    words, color = fault or "Click a cell and type", ui.theme.alarm if fault else ui.theme.muted
    ui.text(words, (foot.right, foot.center[1]), TINY, color, "right", room=foot.right - left)


@lru_cache(maxsize=1)
def _faults(examples: TrainingSet) -> tuple[set[int], str]:
    """The rows that contradict another, and words for the first thing that a network could not learn."""
    clashes = contradictions(examples)
    disagreements = (f"Rows {listed(list(map(str, rows)))} disagree" for rows in clashes)
    outliers = (f"Row {stray.row} is outside 0 to 1" for stray in out_of_range(examples))
    return {row for rows in clashes for row in rows}, next(disagreements, "") or next(outliers, "")


def _heads(ui: Ui, lanes: Mapping[int, Box], draft: NetworkDraft) -> None:
    inputs = len(draft.senses)
    labels = [*map(label_of, draft.senses), *map(spoken, draft.behaviors)]
    for title, is_output in (("When it is told", False), ("It should answer", True)):
        color = ui.theme.accent if is_output else ui.theme.text
        if group := [lane for column, lane in lanes.items() if (column >= inputs) == is_output]:
            rule = Box(group[0].left + 2, group[0].top - _HEADS + 14, group[-1].right - group[0].left - 4, 1)
            ui.text(title, (rule.center[0], rule.top - 8), TINY, color, "center", room=rule.width)
            ui.box(rule, faded(color, 0.4))
    for column, lane in lanes.items():
        first, *rest = MICRO.wrap(labels[column], max(lane.width - 14, _LEAST_COLUMN - 1)) or [""]
        lines = [first, MICRO.fit(" ".join(rest), lane.width - 2)] if rest else [first]
        ui.text_lines(reversed(lines), (lane.center[0], lane.top - 9), -11, MICRO, ui.theme.muted, "center")


def _rows(ui: Ui, lanes: Mapping[int, Box], draft: NetworkDraft, editor: CellEditor, clashing: set[int]) -> None:
    first, grid = editor.first_row, next(iter(lanes.values()))
    height = grid.height / editor.room[0]
    for row, values in enumerate(draft.examples.rows[first - 1 :][: editor.room[0]].tolist(), first):
        top = grid.top + (row - first) * height
        color = ui.theme.alarm if row in clashing else ui.theme.accent if row == editor.row else ui.theme.muted
        ui.text(str(row), (grid.left - 5, top + height / 2), MICRO, color, "right")
        for column, lane in lanes.items():
            box, value = Box(lane.left, top, lane.width, height).grown(-1), values[column]
            hovered = ui.hotspot(box.grown(1), lambda _, at=(row, column): editor.point_at(*at))
            tint = ui.theme.accent if column >= len(draft.senses) else ui.theme.muted
            base = ui.theme.raised if row == editor.row else mixed(ui.theme.panel, BLACK, 0.25)
            is_current = (row, column) == (editor.row, editor.column)
            edge = ui.theme.accent if is_current else ui.theme.line if hovered else CLEAR
            ui.box(box, mixed(base, tint, 0.4 * min(max(value, 0), 1)), 3, edge, 1.2)
            if editor.cell == (row, column):
                typed(ui, box, editor.text, TINY)
            else:
                color = ui.theme.text if 0 < value <= 1 else ui.theme.alarm if value else faded(ui.theme.muted, 0.6)
                ui.text(f"{round(value, 3):g}", box.center, TINY, color, "center", room=box.width - 2)


def _scroll_bar(ui: Ui, box: Box, editor: CellEditor, count: int) -> None:
    def press(at: Point) -> None:
        editor.scroll(round((at[1] - box.top) / box.height * count - editor.room[0] / 2) + 1 - editor.first_row)

    track, length = Box.around(box.center, 4, box.height), max(box.height * editor.room[0] / count, 12)
    top = box.top + (box.height - length) * (editor.first_row - 1) / (count - editor.room[0])
    hovered = ui.hotspot(box, press, drags=True)
    ui.inset(track, 2, 0.4)
    ui.box(track._replace(top=top, height=length), ui.theme.muted if hovered else ui.theme.line, 2)
