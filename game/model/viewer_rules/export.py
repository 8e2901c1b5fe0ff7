"""The TOML tables of pictures and clips. None of them changes a match."""

from pydantic import Field

from ....engine.rules import Rule

LARGEST_IMAGE = 8192  # pixels a side, for sheets, windows and pictures alike
SMALLEST_PICTURE = 64
MOST_GIF_FPS = 50  # browsers show a frame that asks for less than two hundredths of a second for ten
MOST_MP4_FPS = 120
SPEEDS = 0.05, 64  # the least and the most


class PictureRule(Rule):
    width: int = Field(ge=SMALLEST_PICTURE, le=LARGEST_IMAGE, description="In pixels, without `--size`.")
    height: int = Field(ge=SMALLEST_PICTURE, le=LARGEST_IMAGE, description="In pixels, without `--size`.")


class ClipRule(PictureRule):
    seconds: float = Field(gt=0, description="Its length, without `--seconds`.")


class GifRule(ClipRule):
    fps: float = Field(ge=1, le=MOST_GIF_FPS, description="Frames a second, without `--fps`.")
    colors: int = Field(ge=2, le=255, description="Colors in the one palette that serves every frame.")
    tolerance: int = Field(
        ge=0, le=255, description="A pixel is redrawn once red, green or blue has moved by more than this, of 255."
    )


class Mp4Rule(ClipRule):
    fps: float = Field(ge=1, le=MOST_MP4_FPS, description="Frames a second, without `--fps`.")
    crf: int = Field(ge=1, le=51, description="H.264's constant rate factor. A lower one is sharper and larger.")


class WorthRule(Rule):
    deaths: float = Field(ge=0, le=1000, description="Worth of all the match's deaths together.")
    sieges: float = Field(ge=0, le=1000, description="Worth of all harm to castles, if it adds up to a whole one.")
    captures: float = Field(ge=0, le=1000, description="Worth of all its captures together.")
    swings: float = Field(ge=0, le=1000, description="Worth of all movement in the teams' shares of strength.")


class HighlightsRule(Rule):
    seconds: float = Field(gt=0, description="Their length, without `--seconds`.")
    shot: float = Field(ge=1, description="Roughly the seconds of one shot. Shots that follow on become one.")
    margin: float = Field(ge=0, le=60, description="Game seconds that an event wants before it and after it.")
    least_skip: float = Field(ge=0, description="Shots with fewer game seconds between them are moved together.")
    caption_seconds: float = Field(ge=0, description="How long each shot's caption shows. At 0 there are none.")
    worth: WorthRule = Field(description="What makes a moment worth showing.")


class ExportRule(Rule):
    at: float = Field(ge=0, description="The game second of a picture, or of a clip's start, without `--at`.")
    speed: float = Field(ge=SPEEDS[0], le=SPEEDS[1], description="Game seconds in a clip's second, without `--speed`.")
    linger: float = Field(ge=0, le=60, description="Seconds for which a clip goes on after the match has ended.")
    least_view: int = Field(
        ge=SMALLEST_PICTURE,
        le=LARGEST_IMAGE,
        description="A narrower picture is a window of this width made smaller, so that units do not turn into dots.",
    )
    png: PictureRule = Field(description="Pictures.")
    gif: GifRule = Field(description="Clips that loop, for a page or a chat.")
    mp4: Mp4Rule = Field(description="Videos.")
    highlights: HighlightsRule = Field(description="How `--highlights` cuts a match.")
