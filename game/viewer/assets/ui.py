"""The game's fonts, and a canvas that has its colors, layout and widgets."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from arcade.gl import Context

from ....engine.render import BLACK, CLEAR, WHITE, Box, Point, RenderTarget, channels, faded, mixed
from ....engine.render.batch import SpriteBatch
from ....engine.render.canvas import Canvas
from ....engine.render.lettering import Font
from ...model.viewer_rules.appearance import ViewerRule
from .layout import lay_out
from .theme import Theme

_SERIF, _SANS = "Liberation Serif", "Liberation Sans"  # Arcade brings both
TITLE = Font(_SERIF, 58, bold=True)
BANNER = Font(_SERIF, 40, bold=True)
CLOCK = Font(_SERIF, 26, bold=True)
HEADING = Font(_SERIF, 20, bold=True)
STRONG = Font(_SANS, 14, bold=True)
BODY = Font(_SANS, 14)
BOLD = Font(_SANS, 12, bold=True)
SMALL = Font(_SANS, 12)
TINY = Font(_SANS, 11)
MICRO = Font(_SANS, 10)

LABEL = 56  # width of the label at the left of a form's row
LINE = 19  # height of a line of `BODY`
_ROOMY = 1280, 720  # in a larger window, the interface grows
_TIGHT = 900, 540  # in a smaller one, it has to shrink
_EARLIER, _LATER = "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}", "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}"
_KNOB = 12  # of a slider

Action: TypeAlias = Callable[[], object]


class Ui(Canvas):
    """Each widget is a method that paints it for one frame. A `color` of `CLEAR` stands for the usual one."""

    def __init__(self, ctx: Context, icons: SpriteBatch, rule: ViewerRule) -> None:
        super().__init__(ctx, icons)
        self.theme, self.atlas = Theme(rule), icons.atlas
        self._ctx, self._sizes = ctx, rule.layout

    def start_frame(self, target: RenderTarget) -> None:
        """Clear the target to the backdrop, and scale and lay out the interface for its size."""
        self._ctx.active_framebuffer.clear(color=channels(self.theme.backdrop))
        roomy, tight = (min(target.size[0] / width, target.size[1] / height) for width, height in (_ROOMY, _TIGHT))
        self.begin(target, min(max(roomy, 1) ** 0.75 * self._sizes.scale, tight))
        self.layout = lay_out(self.area, self._sizes.minimap)

    def panel(self, box: Box, opacity: float = 0.93) -> None:
        """The background of a panel, which also keeps clicks from the field behind it."""
        self.box(box._replace(top=box.top + 3), faded(BLACK, 0.45), radius=10, blur=16)
        self.box(box, faded(self.theme.panel, opacity), radius=8, stroke=self.theme.line, border=1)
        self.hotspot(box)

    def dialog(self, width: float, height: float, dimming: float, opacity: float = 0.97) -> Box:
        """A panel in the middle of the screen, over the dimmed field."""
        self.dim(dimming)
        self.panel(box := Box.around(self.area.center, width, height), opacity)
        return box

    def dim(self, opacity: float) -> None:
        self.box(self.area.grown(2), faded(self.theme.backdrop, opacity))

    def inset(self, box: Box, radius: float, opacity: float = 0.3) -> None:
        """The dark background of a graph, a picture or a value."""
        self.box(box, faded(BLACK, opacity), radius)

    def button(
        self, box: Box, label: str, press: Action, primary: bool = False, font: Font = STRONG, color: int = CLEAR
    ) -> None:
        fill = self.theme.accent if primary else self.theme.raised
        hovered = self.hotspot(box, lambda _: press())
        self.box(box, mixed(fill, WHITE, 0.14) if hovered else fill, radius=5)
        if label:
            self.text(label, box.center, font, color or (self.theme.panel if primary else self.theme.text), "center")

    def button_row(self, row: Box, buttons: Mapping[str, Action], gap: float) -> None:
        """Buttons of equal width, of which the first is the primary one."""
        for cell, (label, press) in zip(row.columns(len(buttons), gap), buttons.items(), strict=True):
            self.button(cell, label, press, primary=cell.left == row.left)

    def close_button(self, at: Point, press: Action) -> None:
        color = self.theme.text if self.hotspot(Box.around(at, 22, 22), lambda _: press()) else self.theme.muted
        self.text("\N{MULTIPLICATION SIGN}", at, BODY._replace(size=20), color, "center")

    def list_row(self, row: Box, press: Action, is_chosen: bool) -> None:
        """The background of one entry of a list, which shows if it is chosen or under the pointer."""
        if self.hotspot(row, lambda _: press()) or is_chosen:
            self.box(row, faded(self.theme.raised, 1 if is_chosen else 0.5), 5, self.theme.accent, border=is_chosen)

    def stepper(self, box: Box, label: str, value: str, shift: Callable[[int], object], color: int = CLEAR) -> None:
        """A labeled value between two buttons, which call `shift` with -1 and 1."""
        self.text(label, (box.left, box.center[1]), BODY, color or self.theme.muted, room=LABEL - 6)
        self.inset(field := box.indented(LABEL), 5)
        self.text(value, field.center, STRONG, self.theme.text, "center", room=field.width - 2 * box.height)
        self.button(field._replace(width=box.height), _EARLIER, lambda: shift(-1))
        later = field._replace(left=field.right - box.height, width=box.height)
        self.button(later, _LATER, lambda: shift(1))

    def slider(self, box: Box, value: float, slide: Callable[[float], object], color: int) -> None:
        """From 0 to 1, in hundredths."""
        track, share = Box.around(box.center, box.width - _KNOB, 4), min(max(float(value), 0), 1)
        hovered = self.hotspot(box, lambda at: slide(round((track.nearest(at)[0] - track.left) / track.width, 2)), True)
        self.inset(track, 2, 0.55)
        self.box(track._replace(width=track.width * share), color, radius=2)
        knob = Box.around((track.left + track.width * share, box.center[1]), _KNOB, _KNOB)
        self.box(knob, WHITE if hovered else mixed(self.theme.muted, color, share), _KNOB, self.theme.panel, 1.5)

    def indicator(self, box: Box, is_on: bool, radius: float) -> None:
        """The mark of a switch, which is filled while it is on."""
        color = self.theme.accent if is_on else self.theme.muted
        self.box(box, color if is_on else CLEAR, radius, color, 1.2)

    def meter(self, box: Box, share: float, team: int) -> None:
        self.inset(box, 3, 0.55)
        if share > 0:
            self.swatch(box._replace(width=max(box.width * share, box.height)), team)

    def swatch(self, box: Box, team: int) -> None:
        """A team's color, lightened and edged so that a dark one shows on a panel."""
        self.box(box, self.theme.bars[team], radius=3, stroke=self.theme.team_text[team], border=1)

    def node(self, box: Box, label: str, glow: float, color: int, font: Font = TINY) -> None:
        """A state or a behavior in a diagram, lit by `glow` from 0 to 1."""
        if glow > 0.4:
            self.box(box, faded(color, 0.6 * glow), radius=box.height, blur=12)
        fill = mixed(self.theme.raised, mixed(self.theme.panel, color, 0.55), glow)
        self.box(box, fill, box.height, mixed(self.theme.line, color, min(1.5 * glow, 1)), 1.2)
        self.text(label, box.center, font, self.theme.text if glow > 0.2 else self.theme.muted, "center")

    def paragraph(self, box: Box, text: str, color: int) -> None:
        """As many lines of `text` as fit."""
        lines = BODY.wrap(text, box.width, int(box.height // LINE))
        self.text_lines(lines, (box.left, box.top + LINE / 2), LINE, BODY, color)

    def caption(self, box: Box, title: str, height: float, note: str = "") -> Box:
        """A small heading across the top of a box, with a note at its end. Returns the rest of the box."""
        font, y = MICRO._replace(bold=True), box.top + height / 2 + 1
        title = font.fit(title.upper(), box.width - SMALL.width(note) - 8)
        self.text(title, (box.left, y), font, self.theme.muted)
        self.text(note, (box.right, y), SMALL, self.theme.muted, "right")
        left, right = box.left + font.width(title) + 8, box.right - SMALL.width(note) - 8 * bool(note)
        self.box(Box(left, y, max(right - left, 0), 1), faded(self.theme.line, 0.7))
        return box.indented(0, height)
