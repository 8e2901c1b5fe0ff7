"""What counts as a lead, and as news. None of it changes a match."""

from pydantic import Field

from ....engine.rules import Rule
from ..quantities import Amount, Count, Factor, Interval, PositiveDistance, Seconds, Share


class LeadRule(Rule):
    income_seconds: Seconds = Field(description="A team is worth its army's cost, its gold, and this long of income.")
    castle_weight: Share = Field(description="The share of that worth which is lost as the castle's health falls to 0.")
    even_within: Share = Field(description="Nobody leads while the second team is within this share of the first.")


class CommentaryRule(Rule):
    pause: Seconds = Field(description="Seconds of silence that minor news waits for.")
    settled_after: Seconds = Field(description="Seconds for which a capture, a march or a lead must last to be news.")
    repeat_after: Seconds = Field(description="Seconds before the same mine, march, siege or lead is news again.")
    reach: PositiveDistance = Field(description="Deaths within this many pixels of a fight belong to it.")
    fight_ends_after: Interval = Field(description="Seconds without a death after which a fight is over.")
    least_force: Count = Field(description="A march of fewer units, or a fight with fewer deaths, is not news.")
    least_share: Share = Field(description="Nor is one under this share of the units that those teams have.")
    least_crowd: Share = Field(
        description="A status with `news` is told when this share of a team has it at one place."
    )
    rout: Amount = Field(description="A fight is a rout when the loser loses this many times what the winner does.")
    castle_marks: list[Share] = Field(max_length=8, description="It is news when a castle's health passes these.")
    kept: int = Field(ge=1, le=100_000, description="The most remarks that are remembered, and the most markers.")


class OddsWeights(Rule):
    host: Factor = Field(description="Weighs log(1 + army), in a match without castles. No other weight counts there.")
    army: Factor = Field(description="Weighs a team's share of all the armies: their units' cost times health.")
    pace: Factor = Field(description="Weighs the same share, with each unit's worth multiplied by its speed.")
    income: Factor = Field(description="Weighs its share of all the income.")
    means: Factor = Field(description="Weighs its share of all the armies, gold, and income within the horizon.")
    castle: Factor = Field(description="Weighs the share of its castles' health that is left.")
    safety: Factor = Field(description="Weighs the share of the troops around its castle that are not enemies.")


class OddsRule(Rule):
    horizon: Seconds = Field(description="Seconds of income that count toward a team's means.")
    reach: PositiveDistance = Field(description="Troops within this many pixels of a castle threaten or guard it.")
    midgame: Interval = Field(description="The second at which the early and the late weights count equally.")
    early: OddsWeights = Field(description="The weights at the start of a match, which `crenel odds` fits.")
    late: OddsWeights = Field(description="Those that they tend to as it goes on.")


class StoryRule(Rule):
    lead: LeadRule = Field(description="How to judge who is winning.")
    odds: OddsRule = Field(description="How to estimate each team's chance of winning.")
    commentary: CommentaryRule = Field(description="What is worth a remark.")
    samples: int = Field(ge=8, le=65_536, description="The most points of a graph. Past this, every other one goes.")
    remark_seconds: Seconds = Field(description="Game seconds for which a remark stays on the screen.")
    banner_seconds: Seconds = Field(description="Game seconds for which a trigger's `say` shows as a banner.")
    ping_seconds: Interval = Field(description="Game seconds for which its place pulses on the minimap.")


class RecordingRule(Rule):
    frames: int = Field(ge=1, le=240, description="The most frames that are kept for each second of the game.")
    figures: int = Field(
        ge=1, description="The most figures kept for each second, which gives a large match fewer frames, down to one."
    )
    watched_figures: int = Field(ge=1, description="The same, for a match in the window.")


class ChannelRule(Rule):
    scenarios: list[str] = Field(max_length=100, description="Those that it plays in turn, of the ones that exist.")
    interval: Seconds = Field(description="Seconds for which a result shows before the next match.")
