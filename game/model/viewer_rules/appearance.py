"""How a match looks: the TOML tables that the viewer reads. None of them changes a match."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from ....engine.rules import Rule
from ..quantities import MOST_TEAMS
from .director import DirectorRule, SoundsRule
from .export import LARGEST_IMAGE, ExportRule
from .inspector import InsightRule
from .story import ChannelRule, RecordingRule, StoryRule

Color: TypeAlias = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Extent: TypeAlias = Annotated[list[Annotated[int, Field(ge=1, le=LARGEST_IMAGE)]], Field(min_length=2, max_length=2)]
KeyNames: TypeAlias = Annotated[list[str], Field(max_length=8)]

WIDEST_EFFECT = 2_000.0  # pixels of radius
LONGEST_EFFECT = 10  # seconds


class AnimationRule(Rule):
    row: int = Field(ge=0, description="Row of the sheet, from 0 at the top.")
    frames: int = Field(default=1, ge=1, description="Frames in that row, from the left.")
    frame_time: float = Field(default=0.1, ge=0.001, description="Seconds for which each frame shows.")


class SpriteRule(Rule):
    file: str = Field(description="A PNG: one picture, or a row for each animation and a column for each frame.")
    team_mask: str | None = Field(
        default=None,
        description="A PNG of the same size. Where it is white and opaque, the sheet takes the team's color. Without "
        "one, a unit or building gets an outline of that color.",
    )
    frame: Extent | None = Field(
        default=None, description="Width and height of one frame, in pixels of the sheet. Unset, it is one picture."
    )
    anchor: Annotated[list[float], Field(min_length=2, max_length=2)] | None = Field(
        default=None,
        description="The pixel of a frame, from its top left, that stands on the ground. Unset, it is near the foot of "
        "what the frame shows, or for a projectile in its middle.",
    )
    scale: Annotated[float, Field(gt=0, le=64)] | None = Field(
        default=None,
        description="Pixels on the map for each pixel of the sheet. Unset, it is 1 with a `frame`, and without one the "
        "picture is sized to the unit's `radius` or the building's `footprint`.",
    )
    animations: dict[str, AnimationRule] = Field(
        default={"idle": AnimationRule(row=0)},
        description="`idle` is required. Units also play `walk`, `attack` (each with an optional `_up` and `_down`) "
        "and `death`; buildings `damaged`, `burning`, `death`, and `link`, whose frames join neighbors to the east, "
        "south, southeast and southwest. The `idle` frames of scenery are its variants.",
    )

    @model_validator(mode="after")
    def _has_idle(self) -> Self:
        if "idle" not in self.animations:
            raise ValueError("needs an idle animation; add animations.idle = { row = 0 }")
        if not self.frame and any(strip.row or strip.frames > 1 for strip in self.animations.values()):
            raise ValueError("has several frames, so it needs their size; add frame = [WIDTH, HEIGHT]")
        return self


class TerrainLook(Rule):
    color: Color = Field(description="Color of the ground, here and on the minimap.")
    patches: Color | None = Field(default=None, description="A second color: patches on land, and the depths of water.")
    rim: Color | None = Field(
        default=None, description="Color of a band around it: a shore, a verge, a bridge's rails."
    )
    surface: Literal["land", "drifts", "water", "icy", "planks"] = Field(
        default="land",
        description="`drifts` are land that the wind has ridged, as sand or snow; `water` ripples and foams at its "
        "shore; `icy` is water with ice along its shore; `planks` have straight edges and rails, and arch on piers.",
    )
    layer: int = Field(default=10, description="Where two terrains meet, the higher layer overlaps the lower.")
    over: str | None = Field(
        default=None, description="A terrain that is drawn beneath this one, as water under a bridge."
    )
    scenery: dict[str, Annotated[float, Field(ge=0, le=4)]] = Field(
        default_factory=dict, description="Sprites strewn over it, each with how many stand on a tile on average."
    )


class MapLook(Rule):
    haze: Color | None = Field(default=None, description="In place of `viewer.colors.haze`.")
    terrain: dict[str, TerrainLook] = Field(
        default={}, description="For any terrain, a `color` and any other keys, in place of those of its own `look`."
    )


class StatusLook(Rule):
    tint: Color | None = Field(
        default=None,
        description="Colors its bearer or its dot, except for the team's part. Of several, the last one shows.",
    )
    icon: str | None = Field(default=None, description="A sprite that shows over its bearer, shrunk to an icon.")
    particles: Color | None = Field(default=None, description="Color of specks that rise from its bearer.")
    sprite: str | None = Field(
        default=None, description="A sprite whose `idle` frames loop at its bearer's feet, sized to the bearer."
    )
    news: Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f-\x9f]{1,60}$")] | None = Field(
        default=None, description='What the commentary says that a crowd of its bearers do, such as "break and run".'
    )


class EffectLook(Rule):
    sprite: str | None = Field(default=None, description="A sprite whose `idle` frames play once.")
    radius: Annotated[float, Field(ge=1, le=WIDEST_EFFECT)] | None = Field(
        default=None,
        description="Pixels from the sprite's anchor to its side. Unset, it is the trigger's `radius`, or else the "
        "sprite keeps its own size.",
    )
    seconds: Annotated[float, Field(ge=0.1, le=LONGEST_EFFECT)] | None = Field(
        default=None, description="How long the sprite plays. Unset, as long as its frames take, or 1 for a picture."
    )
    over: bool = Field(default=False, description="Whether the sprite is drawn over the units, and not on the ground.")
    sound: str | None = Field(default=None, description="A sound under `viewer.sounds.custom`, or a built-in one.")

    @model_validator(mode="after")
    def _shows_something(self) -> Self:
        if self.sprite is None and (self.sound is None or self.radius or self.seconds or self.over):
            raise ValueError('has nothing to draw; add sprite = "NAME"')
        return self


class TeamLook(Rule):
    name: str = Field(min_length=1, max_length=16, description="What the viewer calls the team.")
    color: Color = Field(description="Color of its units, flags and panels.")


class ColorsRule(Rule):
    backdrop: Color = Field(description="Behind screens that show no map, and over ground that a team does not see.")
    haze: Color = Field(description="What the ground fades into, beyond the edge of the map.")
    panel: Color = Field(description="Background of panels.")
    line: Color = Field(description="Borders of panels and buttons.")
    text: Color = Field(description="Most text.")
    muted: Color = Field(description="Labels and hints.")
    accent: Color = Field(description="Gold, titles and whatever is selected.")
    alarm: Color = Field(description="Errors.")
    neutral: Color = Field(description="Flags and circles that belong to no team.")


class KeysRule(Rule):
    pause: KeyNames = Field(description="Pause or play on.")
    step: KeyNames = Field(description="Pause, and advance by one tick.")
    step_back: KeyNames = Field(description="Pause, and go back by one tick.")
    jump_back: KeyNames = Field(description="Jump back in time.")
    jump_forward: KeyNames = Field(description="Jump forward in time.")
    previous_marker: KeyNames = Field(description="Go to the previous marker.")
    next_marker: KeyNames = Field(description="Go to the next marker.")
    live: KeyNames = Field(description="Go to the latest moment.")
    save: KeyNames = Field(description="Save the match as a replay.")
    what_if: KeyNames = Field(description="Branch from this moment.")
    original: KeyNames = Field(description="Leave a branch for its original.")
    faster: KeyNames = Field(description="The next speed up.")
    slower: KeyNames = Field(description="The next speed down.")
    left: KeyNames = Field(description="Move the camera left.")
    right: KeyNames = Field(description="Move the camera right.")
    up: KeyNames = Field(description="Move the camera up.")
    down: KeyNames = Field(description="Move the camera down.")
    zoom_in: KeyNames = Field(description="Move closer.")
    zoom_out: KeyNames = Field(description="Move away.")
    overview: KeyNames = Field(description="Show the whole map.")
    director: KeyNames = Field(description="Turn the director on or off.")
    mute: KeyNames = Field(description="Turn sound off or on.")
    graphs: KeyNames = Field(description="Hide or show the graphs.")
    commentary: KeyNames = Field(description="Hide or show the commentary.")
    mind: KeyNames = Field(description="Hide or show a general's mind.")
    next_general: KeyNames = Field(description="Show the next general's mind.")
    team_view: KeyNames = Field(description="Under fog, see as the next team.")
    follow: KeyNames = Field(description="Follow the unit that is picked.")
    orders: KeyNames = Field(description="Overlay orders and paths.")
    ranges: KeyNames = Field(description="Overlay ranges and sight.")
    territory: KeyNames = Field(description="Overlay territory.")
    costs: KeyNames = Field(description="Overlay each system's cost.")
    teach: KeyNames = Field(description="Teach the general that shows.")
    workshop: KeyNames = Field(description="Open the workshop.")
    hud: KeyNames = Field(description="Hide or show the panels.")
    help: KeyNames = Field(description="List the keys.")
    fullscreen: KeyNames = Field(description="Enter or leave full screen.")
    restart: KeyNames = Field(description="Restart with the latest rules.")
    confirm: KeyNames = Field(description="Start the battle or the rematch.")
    back: KeyNames = Field(description="Close a card, leave, or quit.")


class CameraRule(Rule):
    pan_speed: float = Field(gt=0, description="Screen pixels a second, by keys or at the window's edge.")
    edge: int = Field(ge=0, description="The pointer moves the camera within this many pixels of the window's edge.")
    zoom_step: float = Field(gt=1, le=4, description="How much one notch of the wheel magnifies.")
    closest: float = Field(ge=1, le=16, description="The greatest zoom, in screen pixels for each pixel of the map.")
    dots_below: float = Field(ge=0, description="Below this zoom, units are drawn as dots.")


class TimelineRule(Rule):
    jump: float = Field(gt=0, le=3600, description="Game seconds by which `jump_back` and `jump_forward` move.")


class LayoutRule(Rule):
    window: Extent = Field(description="Width and height of the window as it opens.")
    scale: float = Field(ge=0.5, le=3, description="Size of panels and text, which also grow with the window.")
    minimap: int = Field(ge=64, le=600, description="Longer side of the minimap, in pixels at scale 1.")


class EffectsRule(Rule):
    fallen_seconds: float = Field(gt=0, description="Game seconds for which the fallen lie on the field.")
    damaged_below: float = Field(ge=0, le=1, description="Share of health under which a building looks `damaged`.")
    burning_below: float = Field(ge=0, le=1, description="Share of health under which a building looks `burning`.")
    arc: float = Field(ge=0, le=1, description="Height of a projectile's flight, as a share of its length.")
    fog: float = Field(ge=0, le=1, description="How much the ground that a team does not see is dimmed, in its view.")
    notice_seconds: float = Field(ge=0, le=60, description="Seconds for which the news of a reload shows.")
    result_delay: float = Field(ge=0, description="Seconds between the end of a match and the result screen.")


class ViewerRule(Rule):
    speeds: list[Annotated[float, Field(gt=0, le=1024)]] = Field(
        min_length=1, max_length=32, description="The speeds on offer. A match starts at the one nearest to 1."
    )
    teams: list[TeamLook] = Field(
        min_length=MOST_TEAMS, max_length=MOST_TEAMS, description="Name and color of each team, from team 1."
    )
    story: StoryRule = Field(description="The lead, the graphs and the commentary.")
    recording: RecordingRule = Field(description="How closely the timeline and replays follow a match.")
    channel: ChannelRule = Field(description="Endless matches, as `crenel watch --channel` shows them.")
    colors: ColorsRule = Field(description="Colors of the interface.")
    keys: KeysRule = Field(description="Keys for each action, by their names in `arcade.key`.")
    camera: CameraRule = Field(description="How the camera moves.")
    director: DirectorRule = Field(description="The automatic camera.")
    export: ExportRule = Field(description="Pictures and clips, as `crenel render` makes them.")
    sounds: SoundsRule = Field(description="What is heard.")
    insight: InsightRule = Field(description="The mind panel, picking and the overlays.")
    timeline: TimelineRule = Field(description="Going back and forth in a match.")
    layout: LayoutRule = Field(description="Sizes of the window and its panels.")
    effects: EffectsRule = Field(description="Timing and size of effects.")
