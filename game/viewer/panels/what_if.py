"""The dialog that asks what is to be different: generals, mods, and a value."""

import json
import math
from collections.abc import Callable, Mapping
from functools import partial

from ....engine.render.box import Box
from ....engine.render.colors import BLACK, faded
from ....engine.render.text_entry import TextEntry
from ..fonts import BODY, HEADING, SMALL
from ..resources import Resources
from ..what_if_form import Supposition
from .setup_panel import paint_mods
from .widgets import button, paragraph, plate, stepper, veil

_WIDTH = 640
_PAD = 20
_ROW, _PITCH = 28, 33
_LABEL = 56
_BELOW_TEAMS = 282  # height of all that is under the teams
_EXAMPLE = "KEY=VALUE, such as units.archer.weapon.range=250"


def paint_what_if(
    studio: Resources,
    when: str,
    supposition: Supposition,
    entry: TextEntry,
    mods: Mapping[str, str],
    complaint: str,
    buttons: Mapping[str, Callable[[], None]],
) -> None:
    canvas, theme, rows = studio.canvas, studio.theme, math.ceil(len(supposition.generals) / 2)
    box = Box.around(canvas.area.center, _WIDTH, 84 + rows * _PITCH + _BELOW_TEAMS)
    inner = box.grown(-_PAD)._replace(height=_ROW)
    veil(studio, 0.5)
    plate(studio, box, 0.97)
    canvas.text(f"What if, from {when}", (inner.left, box.top + 30), HEADING, theme.accent)
    about = "The match branches here with what you change. The original waits as it is."
    canvas.text(about, (inner.left, box.top + 57), BODY, theme.muted)
    half = inner._replace(width=(inner.width - _PAD) / 2)
    for index, general in enumerate(supposition.generals):
        cell = half._replace(left=half.left + index % 2 * (half.width + _PAD), top=box.top + 80 + index // 2 * _PITCH)
        shift = partial(supposition.shift_general, index)
        stepper(studio, cell, theme.names[index + 1], general, shift, theme.inks[index + 1])
    top = box.bottom - _BELOW_TEAMS + 4
    fixed = f"In play already: {', '.join(supposition.in_play)}" if supposition.in_play else ""
    paint_mods(
        studio, inner._replace(top=top), mods, supposition.in_play, supposition.mods, supposition.toggle_mod, fixed
    )

    canvas.text("Value", (inner.left, top + 62 + _ROW / 2), BODY, theme.muted)
    field = Box(inner.left + _LABEL, top + 62, inner.width - _LABEL, _ROW)
    _field(studio, field, entry)
    below = field._replace(top=field.bottom + 6, height=6 * 19)
    if complaint:
        paragraph(studio, below, complaint, theme.alarm)
    elif (value := supposition.present_value(entry.text)) is not None:
        paragraph(studio, below, f"It is now {json.dumps(value, default=str, ensure_ascii=False)}.", theme.muted)
    else:
        _suggestions(studio, below, supposition.suggestions(entry.text), entry)
    for place, (label, press) in enumerate(buttons.items()):
        cell = Box(half.left + place * (half.width + _PAD), box.bottom - 54, half.width, 36)
        button(studio, cell, label, press, place == 0)


def _field(studio: Resources, box: Box, entry: TextEntry) -> None:
    """A text that is too long for it slides, to keep the caret in view."""
    canvas, theme, inner = studio.canvas, studio.theme, box.grown(-8)
    canvas.box(box, faded(BLACK, 0.4), 5, theme.accent, 1)
    starts = range(entry.caret + 1)
    first = next(start for start in starts if BODY.width(entry.text[start : entry.caret]) <= inner.width - 16)
    before, y = entry.text[first : entry.caret], box.center[1]
    caret = inner.left + BODY.width(before)
    # Each side is set from the caret, so that rounding cannot put it inside a letter.
    canvas.text(before, (caret, y), BODY, theme.text, "right")
    after = BODY.fit(entry.text[entry.caret :] if entry.text else _EXAMPLE, inner.right - caret)
    canvas.text(after, (caret + 2, y), BODY, theme.text if entry.text else theme.muted)
    canvas.box(Box.around((caret + 1, y), 1.5, 17), theme.accent)


def _suggestions(studio: Resources, room: Box, suggestions: list[str], entry: TextEntry) -> None:
    canvas, theme = studio.canvas, studio.theme
    if not suggestions:
        return
    canvas.text("Tab completes a key, and so does a click:", (room.left, room.top + 8), SMALL, theme.muted)
    left, top = room.left, room.top + 22
    for suggestion in suggestions:
        label = SMALL.fit(suggestion[:-1].rpartition(".")[2], room.width / 2)
        if left + (width := SMALL.width(label) + 16) > room.right - 20:
            if top + 2 * 24 > room.bottom + 8:
                canvas.text("\N{HORIZONTAL ELLIPSIS}", (left, top + 10), SMALL, theme.muted)
                return
            left, top = room.left, top + 24
        chip = Box(left, top, width, 20)
        button(studio, chip, "", partial(entry.set, suggestion))
        canvas.text(label, chip.center, SMALL, theme.text, "center")
        left = chip.right + 4
