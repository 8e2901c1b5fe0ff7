"""How a match ended, and why."""

import numpy as np

from ...engine.words import clock, counted, spoken
from ..match.stage import Stage
from ..model.frame import Frame, Outcome
from .history import History
from .sides import doing, names_of, side_standings, side_with, sides_in
from .stakes import stakes_of

_BY_TRIGGER = "A trigger ended the match"
_WON = {
    "castle": "The last rival castle fell",
    "army": "The last rival army fell",
    "trigger": _BY_TRIGGER,
    "resigned": "The last rival resigned",
}
_DRAWN = {
    "castle": "The last castles fell together",
    "army": "The last armies fell together",
    "trigger": _BY_TRIGGER,
    "resigned": "The last teams resigned or fell together",
    "time_limit": "Time ran out",
    "stalemate": "No team could fight on",
}
_CLEARLY = 1.1  # the ratio from which an edge is worth naming


def headline(stage: Stage, outcome: Outcome) -> str:
    return doing(stage, outcome.winners, "wins", "win") if outcome.winners else "A draw"


def ending(stage: Stage, outcome: Outcome) -> str:
    """How the match ended. For a trigger that is what it says, if all the rows of its name that end one agree."""
    if not outcome.trigger:
        return (_WON if outcome.winner else _DRAWN).get(outcome.reason, spoken(outcome.reason))
    rules = stage.rules
    owners = (*rules.kinds.values(), *rules.statuses.values(), *rules.scenarios.values())
    said = {row.say for one in owners if (row := one.triggers.get(outcome.trigger)) and (row.win or row.lose)}
    return (len(said) == 1 and (said.pop() or "").rstrip(".! ")) or f"The trigger {outcome.trigger!r} ended the match"


def result_sentences(stage: Stage, frame: Frame, outcome: Outcome, history: History) -> list[str]:
    """Sentences: how it ended, when the winner got ahead, and what it did better than its strongest rival."""
    sentences = [f"{ending(stage, outcome)} after {clock(frame.seconds)}."]
    if not outcome.winner:
        return sentences
    samples, sides = history.until(frame.seconds), sides_in(stage)
    winner, on = sides.index(side_with(stage, outcome.winner)), stakes_of(stage).qualifier
    shares = samples["share"][:, [side[0] - 1 for side in sides]]
    rival = next(int(side) for side in np.argsort(-shares.mean(axis=0), kind="stable") if side != winner)
    name, was = names_of(stage, outcome.winners), doing(stage, outcome.winners, "was", "were")

    best_other = np.delete(shares, winner, axis=1).max(axis=1)
    behind = np.flatnonzero(shares[:, winner] < best_other)
    if not len(behind):
        sentences.append(f"{was} never behind{on}.")
    elif (turn := (behind[-1] + 1) * history.stride) >= int(frame.seconds):
        sentences.append(f"{was} behind{on} until the very end.")
    else:
        trailed = (shares[:, winner] < best_other * (1 - stage.rules.viewer.story.lead.even_within)).any()
        sentences.append(f"{name} {'came from behind, and ' * int(trailed)}led{on} from {clock(turn)} on.")

    mines = [samples["mines"][:, np.subtract(side, 1)].sum(axis=1).mean() for side in sides]
    losses, other = [side.losses for side in side_standings(stage, frame)], names_of(stage, sides[rival])
    edges = []
    if mines[winner] > mines[rival] * _CLEARLY:
        edges.append(f"held {mines[winner]:.1f} mines on average to {other}'s {mines[rival]:.1f}")
    if losses[winner] * _CLEARLY < losses[rival]:
        edges.append(f"lost {counted(losses[winner], 'soldier')} to {other}'s {losses[rival]:,}")
    return [*sentences, f"{'They' if outcome.allies else 'It'} {', and '.join(edges)}."] if edges else sentences
