"""The TOML tables of the automatic camera and of sound. Neither changes a match."""

from pydantic import Field

from ....engine.rules import Rule

_MOST_SOUNDS = 256


class InterestRule(Rule):
    present: float = Field(ge=0, le=1000, description="Worth of any unit or castle.")
    marching: float = Field(ge=0, le=1000, description="Added for a unit that walks.")
    meeting: float = Field(ge=0, le=1000, description="Added, times the share of those around it that are enemies.")
    striking: float = Field(ge=0, le=1000, description="Added for one that strikes or shoots.")
    struck: float = Field(ge=0, le=1000, description="Worth of a target, for each of its attackers.")
    besieged: float = Field(ge=0, le=1000, description="The same, if the target is a castle.")
    dying: float = Field(ge=0, le=1000, description="A target with no health left is worth this many times more.")


class DirectorRule(Rule):
    on: bool = Field(description="Whether the director has the camera as a match starts.")
    widest: float = Field(gt=0, le=1, description="The greatest share of the map's area that a shot holds.")
    narrowest: float = Field(
        ge=64, le=100_000, description="The least width of a shot in pixels of the map, even on a small map."
    )
    hold: float = Field(ge=0, description="Seconds for which it stays with a subject, at the least.")
    loyalty: float = Field(ge=1, description="A new subject must be worth this many times the present one.")
    alternate: float = Field(
        gt=0, description="Seconds after which a wide shot gives way to a close one and back, if it shows only dots."
    )
    speed: float = Field(gt=0, le=100, description="The camera's greatest speed, in screen widths a second.")
    ease: float = Field(gt=0, description="Seconds by which the camera trails, to soften each start and stop.")
    interest: InterestRule = Field(description="What makes a spot worth seeing.")


class SoundRule(Rule):
    file: str = Field(description="A WAV file of 8- or 16-bit samples and at most 4 MB, beside this TOML.")
    volume: float = Field(ge=0, le=1, description="Its loudness, where 1 is the file's own.")
    gap: float = Field(ge=0.02, description="Seconds that pass, at the least, before it plays again.")


class SoundsRule(Rule):
    volume: float = Field(ge=0, le=1, description="Loudness of all sounds. At 0 there are none.")
    blow: SoundRule = Field(description="A unit strikes.")
    shot: SoundRule = Field(description="A projectile is loosed.")
    fall: SoundRule = Field(description="A unit dies.")
    collapse: SoundRule = Field(description="A building falls.")
    capture: SoundRule = Field(description="A team takes a mine.")
    custom: dict[str, SoundRule] = Field(
        default={},
        max_length=_MOST_SOUNDS,
        description="More sounds, which the `look` of a trigger, an upgrade or a projectile can name.",
    )

    @property
    def by_name(self) -> dict[str, SoundRule]:
        """A custom sound takes the place of a built-in one of its name."""
        return {name: value for name, value in self if isinstance(value, SoundRule)} | self.custom

    @property
    def file_keys(self) -> dict[str, tuple[str, ...]]:
        """For each sound, the key of its file in the rules."""
        return {name: ("viewer", "sounds", *["custom"] * (name in self.custom), name, "file") for name in self.by_name}
