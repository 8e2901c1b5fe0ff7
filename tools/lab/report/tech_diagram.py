"""The picture of a tech tree: a column for each tier, and arrows from what is needed to what needs it."""

import textwrap
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ....game.rules.needs import Role
from ...modding.tech_tree import Tech, TechTree
from ...modding.tiered_layout import lay_out_tiers
from .diagram_page import ACCENT, FILL, INK, LETTER, MUTED, DiagramPage, check_size, short_name
from .log_plots import save_figure

_LONGEST_LINE = 28  # letters
_ROW_GAP, _COLUMN_GAP = 14, 84
_FILLS = {"units": FILL, "buildings": "#f7efdc", "upgrades": "#e4f4e4"}
_NEVER = "#c8372d"
_ARROWS = {Role.REQUIREMENT: ("--", MUTED), Role.PRODUCER: ("-", ACCENT), Role.BUILDER: (":", "#a06a1c")}
_LEGEND = [
    "Units are blue, buildings tan and upgrades green.",
    "Solid arrows come from what can make it, dotted ones from what can build it, dashed ones from what it requires.",
]


def save_tech_diagram(tree: TechTree, path: Path) -> None:
    save_figure(partial(draw_tech_diagram, tree), path)


def draw_tech_diagram(tree: TechTree) -> Figure:
    techs = tree.techs
    arrows = [
        (source, name, role)
        for name, tech in techs.items()
        for role, sources in tech.links.items()
        for source in sources
        if _is_drawn(tree, source, name)
    ]
    check_size(tree.key, len(techs), "boxes")
    check_size(tree.key, len(arrows), "arrows")
    lines = {name: _lines(tree, name) for name in techs}
    width = LETTER.real * (3 + max((len(text) for own in lines.values() for text, _ in own), default=0))
    heights = {name: LETTER.imag * (len(own) + 0.8) for name, own in lines.items()}
    tiers, pitch = {name: tech.tier for name, tech in techs.items()}, width + _COLUMN_GAP
    layout = lay_out_tiers(tiers, heights, (arrow[:2] for arrow in arrows), _ROW_GAP)
    page = DiagramPage(tree.title, complex(max(tiers.values(), default=0) * pitch + width, layout.height), _LEGEND)
    for source, name, role in arrows:
        passed = range(tiers[source] + 1, tiers[name])
        roles = list(techs[name].links)
        aside = 0.8 * LETTER.imag * (roles.index(role) - (len(roles) - 1) / 2)
        levels = [
            layout.middles[source],
            *(layout.lanes[source, tier] for tier in passed),
            layout.middles[name] + aside,
        ]
        curve = [
            point
            for tier, (start, end) in enumerate(pairwise(levels), tiers[source])
            for point in _bend(complex(tier * pitch + width, start), complex((tier + 1) * pitch, end))
        ]
        page.arrow(curve, *_ARROWS[role])
    for name, tech in techs.items():
        center = complex(tech.tier * pitch + width / 2, layout.middles[name])
        _draw_tech(page, tech, center, complex(width, heights[name]), lines[name])
    return page.figure


def _is_drawn(tree: TechTree, source: str, name: str) -> bool:
    """A link that would lead back is written in the box."""
    return tree.techs[source].tier < tree.techs[name].tier


def _lines(tree: TechTree, name: str) -> list[tuple[str, str]]:
    """Those of a box, each with its color."""
    tech = tree.techs[name]
    notes = [(tech.terms, INK), *((note, MUTED) for note in tech.notes)]
    for role, sources in tech.links.items():
        if written := [source for source in sources if not _is_drawn(tree, source, name)]:
            notes.append((tech.link_text(role, written), MUTED))
    notes += [(f"never: {tech.hindrance}", _NEVER)] if tech.hindrance else []
    wrapped = ((line, color) for text, color in notes for line in textwrap.wrap(text, _LONGEST_LINE, max_lines=4))
    return [(short_name(name), INK), *wrapped]


def _bend(start: complex, end: complex) -> list[complex]:
    """It leaves and arrives level, and ends straight so that an arrowhead fits."""
    shares, run = np.linspace(0, 1, 16), end.real - start.real - LETTER.imag
    curve = start + run * shares + 1j * (end.imag - start.imag) * shares * shares * (3 - 2 * shares)
    return [*curve.tolist(), end - LETTER.imag / 2, end]


def _draw_tech(page: DiagramPage, tech: Tech, center: complex, size: complex, lines: list[tuple[str, str]]) -> None:
    page.box(center, size, _NEVER if tech.hindrance else MUTED, _FILLS[tech.family])
    for number, (text, color) in enumerate(lines):
        at = center + 1j * LETTER.imag * (number - (len(lines) - 1) / 2)
        page.write(at, text, color=color, weight="normal" if number else "bold")
