"""Making a plain picture fit for use as a sprite: another size, and an outline that takes its tint."""

from dataclasses import replace

from PIL import Image, ImageChops, ImageFilter, ImageOps

from .atlas import Sheet


def resampled(sheet: Sheet, zoom: float) -> Sheet:
    """A sheet of one frame with `zoom` times as many pixels a side, and the same size in the world."""
    width, height = (max(round(side * zoom), 1) for side in sheet.frame)
    method = Image.Resampling.NEAREST if zoom >= 2 else Image.Resampling.BILINEAR  # pixel art stays sharp
    return replace(
        sheet,
        image=sheet.image.resize((width, height), method),
        mask=sheet.mask and sheet.mask.resize((width, height), method),
        frame=(width, height),
        anchor=(sheet.anchor[0] * zoom, sheet.anchor[1] * zoom),
        scale=sheet.scale / zoom,
    )


def outlined(sheet: Sheet, thickness: float) -> Sheet:
    """Give what is solid in each frame an outline, so many units of the world thick, that alone is tinted."""
    (width, height), strips = sheet.frame, sheet.strips.values()
    rim = min(max(round(thickness / sheet.scale), 1), min(width, height) // 8 + 1)
    frame = width + 2 * rim, height + 2 * rim
    rows = {row: place for place, row in enumerate(sorted({strip.row for strip in strips}))}
    spaced = Image.new("RGBA", (max(strip.frames for strip in strips) * frame[0], len(rows) * frame[1]))
    for row, column in {(strip.row, column) for strip in strips for column in range(strip.frames)}:
        picture = sheet.image.crop((column * width, row * height, (column + 1) * width, (row + 1) * height))
        spaced.paste(picture, (column * frame[0] + rim, rows[row] * frame[1] + rim))
    opacity = spaced.getchannel("A")
    grown = opacity.point([0] * 128 + [255] * 128)  # a faint shadow gets none
    for radii in ((rim, 0), (0, rim)):
        grown = grown.filter(ImageFilter.BoxBlur(radii)).point([0] + [255] * 255)
    outline = Image.new("RGBA", spaced.size, "white")
    outline.putalpha(grown)
    return replace(
        sheet,
        image=Image.alpha_composite(outline, spaced),
        mask=ImageChops.multiply(grown, ImageOps.invert(opacity)),
        frame=frame,
        strips={name: strip._replace(row=rows[strip.row]) for name, strip in sheet.strips.items()},
        anchor=(sheet.anchor[0] + rim, sheet.anchor[1] + rim),
    )
