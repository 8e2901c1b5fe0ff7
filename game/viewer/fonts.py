"""The typefaces and sizes of the interface."""

from ...engine.render.lettering import Font

_SERIF, _SANS = "Liberation Serif", "Liberation Sans"  # Arcade brings both

TITLE = Font(_SERIF, 58, bold=True)
BANNER = Font(_SERIF, 40, bold=True)
CLOCK = Font(_SERIF, 26, bold=True)
HEADING = Font(_SERIF, 20, bold=True)
STRONG = Font(_SANS, 14, bold=True)
BODY = Font(_SANS, 14)
SMALL = Font(_SANS, 12)
