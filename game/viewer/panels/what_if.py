"""The dialog that asks what is to be different: generals, mods, and a value."""

import json
import math
from collections.abc import Callable, Mapping
from functools import partial

from ....engine.render.box import Box
from ....engine.render.colors import BLACK, faded
from ....engine.render.text_entry import TextEntry
from ..assets.ui import BODY, HEADING, SMALL, Ui
from ..state.what_if_form import WhatIfForm
from .setup_panel import paint_mods

_WIDTH = 640
_PAD = 20
_ROW, _PITCH = 28, 33
_LABEL = 56
_BELOW_TEAMS = 282  # height of all that is under the teams
_EXAMPLE = "KEY=VALUE, such as units.archer.weapon.range=250"


def paint_what_if(
    ui: Ui,
    when: str,
    form: WhatIfForm,
    entry: TextEntry,
    mods: Mapping[str, str],
    error_text: str,
    buttons: Mapping[str, Callable[[], None]],
) -> None:
    rows = math.ceil(len(form.generals) / 2)
    box = Box.around(ui.area.center, _WIDTH, 84 + rows * _PITCH + _BELOW_TEAMS)
    inner = box.grown(-_PAD)._replace(height=_ROW)
    ui.dim(0.5)
    ui.panel(box, 0.97)
    ui.text(f"What if, from {when}", (inner.left, box.top + 30), HEADING, ui.theme.accent)
    about = "The match branches here with what you change. The original waits as it is."
    ui.text(about, (inner.left, box.top + 57), BODY, ui.theme.muted)
    half = inner._replace(width=(inner.width - _PAD) / 2)
    for index, general in enumerate(form.generals):
        cell = half._replace(left=half.left + index % 2 * (half.width + _PAD), top=box.top + 80 + index // 2 * _PITCH)
        shift = partial(form.shift_general, index)
        ui.stepper(cell, ui.theme.names[index + 1], general, shift, ui.theme.team_text[index + 1])
    top = box.bottom - _BELOW_TEAMS + 4
    fixed = f"In play already: {', '.join(form.in_play)}" if form.in_play else ""
    paint_mods(ui, inner._replace(top=top), mods, form.in_play, form.mods, form.toggle_mod, fixed)

    ui.text("Value", (inner.left, top + 62 + _ROW / 2), BODY, ui.theme.muted)
    field = Box(inner.left + _LABEL, top + 62, inner.width - _LABEL, _ROW)
    _field(ui, field, entry)
    below = field._replace(top=field.bottom + 6, height=6 * 19)
    if error_text:
        ui.paragraph(below, error_text, ui.theme.alarm)
    elif (value := form.present_value(entry.text)) is not None:
        ui.paragraph(below, f"It is now {json.dumps(value, default=str, ensure_ascii=False)}.", ui.theme.muted)
    else:
        _suggestions(ui, below, form.suggestions(entry.text), entry)
    for place, (label, press) in enumerate(buttons.items()):
        cell = Box(half.left + place * (half.width + _PAD), box.bottom - 54, half.width, 36)
        ui.button(cell, label, press, place == 0)


def _field(ui: Ui, box: Box, entry: TextEntry) -> None:
    """A text that is too long for it slides, to keep the caret in view."""
    inner = box.grown(-8)
    ui.box(box, faded(BLACK, 0.4), 5, ui.theme.accent, 1)
    starts = range(entry.caret + 1)
    first = next(start for start in starts if BODY.width(entry.text[start : entry.caret]) <= inner.width - 16)
    before, y = entry.text[first : entry.caret], box.center[1]
    caret = inner.left + BODY.width(before)
    # Each side is set from the caret, so that rounding cannot put it inside a letter.
    ui.text(before, (caret, y), BODY, ui.theme.text, "right")
    after = BODY.fit(entry.text[entry.caret :] if entry.text else _EXAMPLE, inner.right - caret)
    ui.text(after, (caret + 2, y), BODY, ui.theme.text if entry.text else ui.theme.muted)
    ui.box(Box.around((caret + 1, y), 1.5, 17), ui.theme.accent)


def _suggestions(ui: Ui, room: Box, suggestions: list[str], entry: TextEntry) -> None:
    if not suggestions:
        return
    ui.text("Tab completes a key, and so does a click:", (room.left, room.top + 8), SMALL, ui.theme.muted)
    left, top = room.left, room.top + 22
    for suggestion in suggestions:
        label = SMALL.fit(suggestion[:-1].rpartition(".")[2], room.width / 2)
        if left + (width := SMALL.width(label) + 16) > room.right - 20:
            if top + 2 * 24 > room.bottom + 8:
                ui.text("\N{HORIZONTAL ELLIPSIS}", (left, top + 10), SMALL, ui.theme.muted)
                return
            left, top = room.left, top + 24
        chip = Box(left, top, width, 20)
        ui.button(chip, "", partial(entry.set, suggestion))
        ui.text(label, chip.center, SMALL, ui.theme.text, "center")
        left = chip.right + 4
