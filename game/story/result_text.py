"""How a match ended, and why."""

import numpy as np

from ...engine.words import clock, counted, spoken
from ..match.stage import Stage
from ..model.frame import Frame, Outcome
from .history import History
from .place_names import team_name

_BY_TRIGGER = "A trigger ended the match"
_WON = {"castle": "The last rival castle fell", "army": "The last rival army fell", "trigger": _BY_TRIGGER}
_DRAWN = {
    "castle": "The last castles fell together",
    "army": "The last armies fell together",
    "trigger": _BY_TRIGGER,
    "time_limit": "Time ran out",
    "stalemate": "No team could fight on",
}
_CLEARLY = 1.1  # the ratio from which an edge is worth naming


def headline(stage: Stage, outcome: Outcome) -> str:
    return f"{team_name(stage, outcome.winner)} wins" if outcome.winner else "A draw"


def result_sentences(stage: Stage, frame: Frame, outcome: Outcome, history: History) -> list[str]:
    """Sentences: how it ended, when the winner got ahead, and what it did better than its strongest rival."""
    ending = (_WON if outcome.winner else _DRAWN).get(outcome.reason, spoken(outcome.reason))
    sentences = [f"{ending} after {clock(frame.seconds)}."]
    if not outcome.winner:
        return sentences
    samples, winner = history.until(frame.seconds), outcome.winner - 1
    shares = samples["share"]
    rival = next(int(team) for team in np.argsort(-shares.mean(axis=0), kind="stable") if team != winner)
    name, other = team_name(stage, winner + 1), team_name(stage, rival + 1)

    best_other = np.delete(shares, winner, axis=1).max(axis=1)
    behind = np.flatnonzero(shares[:, winner] < best_other)
    if not len(behind):
        sentences.append(f"{name} was never behind.")
    elif (turn := (behind[-1] + 1) * history.stride) >= int(frame.seconds):
        sentences.append(f"{name} was behind until the very end.")
    else:
        trailed = (shares[:, winner] < best_other * (1 - stage.rules.viewer.story.lead.even_within)).any()
        sentences.append(f"{name} {'came from behind, and ' * int(trailed)}led from {clock(turn)} on.")

    mines, losses = samples["mines"].mean(axis=0), [team.losses for team in frame.teams]
    edges = []
    if mines[winner] > mines[rival] * _CLEARLY:
        edges.append(f"held {mines[winner]:.1f} mines on average to {other}'s {mines[rival]:.1f}")
    if losses[winner] * _CLEARLY < losses[rival]:
        edges.append(f"lost {counted(losses[winner], 'soldier')} to {other}'s {losses[rival]:,}")
    return [*sentences, f"It {', and '.join(edges)}."] if edges else sentences
