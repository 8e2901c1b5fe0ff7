"""Reading the rules' sprite sheets, and working out what a sprite's table leaves unsaid."""

from typing import NamedTuple

from ....engine.render.atlas import Atlas, Sheet, Strip, pack, read_mask, read_png
from ....engine.render.sheet_edits import outlined, resampled
from ...model.quantities import TILE
from ...rules.effect_looks import effect_looks
from ...rules.rulebook import Rulebook

_DETAIL = 0.4  # pixels of the map for each pixel of a plain picture, as in the shipped sheets
_LONGEST_PICTURE = 1024  # pixels that a plain picture keeps along a side
_OUTLINE = 2.0  # pixels of the map


class PictureFit(NamedTuple):
    """How a picture suits what it shows."""

    size: float  # pixels of the map along its longer side
    anchor: float  # how far down it the ground is, as a share of its height
    has_team: bool


_SCENERY = PictureFit(TILE, 0.9, has_team=False)
_EFFECT = PictureFit(4 * TILE, 0.5, has_team=False)
_PORTRAIT = PictureFit(2 * TILE, 0.5, has_team=False)


def picture_fits(rules: Rulebook) -> dict[str, PictureFit]:
    """For each sprite of a unit, building or projectile, the fit of the largest. An effect's or a portrait's yields."""
    fits = [(shot.sprite, PictureFit(TILE / 2, 0.5, has_team=False)) for shot in rules.projectiles.values()]
    fits += [(unit.sprite, PictureFit(3 * unit.radius, 0.9, has_team=True)) for unit in rules.units.values()]
    fits += [(one.sprite, PictureFit(2.5 * one.half_side, 0.65, has_team=True)) for one in rules.buildings.values()]
    effects = {look.sprite: _EFFECT for look in effect_looks(rules).values() if look.sprite}
    portraits = {general.portrait: _PORTRAIT for general in rules.generals.values() if general.portrait}
    return portraits | effects | dict(sorted(fits))


def load_atlas(rules: Rulebook) -> Atlas:
    fits = picture_fits(rules)
    return pack({name: _sheet(rules, name, fits.get(name, _SCENERY)) for name in rules.sprites})


def _sheet(rules: Rulebook, name: str, fit: PictureFit) -> Sheet:
    rule, image = rules.sprites[name], read_png(rules.file("sprites", name, "file"))
    width, height = rule.frame or image.size
    above = rule.animations["idle"].row * height
    left, top, right, bottom = image.crop((0, above, width, above + height)).getbbox() or (0, 0, width, height)
    x, y = rule.anchor or ((left + right) / 2, top + fit.anchor * (bottom - top))
    sheet = Sheet(
        image=image,
        frame=(width, height),
        anchor=(x, y),
        scale=rule.scale or (1.0 if rule.frame else fit.size / max(right - left, bottom - top)),
        strips={key: Strip(row.row, row.frames, row.frame_time) for key, row in rule.animations.items()},
        mask=read_mask(rules.file("sprites", name, "team_mask")) if rule.team_mask else None,
    )
    if not rule.frame:
        sheet = resampled(sheet, min(sheet.scale / _DETAIL, _LONGEST_PICTURE / max(width, height)))
    return outlined(sheet, _OUTLINE) if fit.has_team and not sheet.mask else sheet
