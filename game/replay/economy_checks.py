"""Checks that what a frame from a file says of a team's economy fits its rules."""

from ..model.frame import MOST_JOBS, UNLISTED, Job, Standing
from ..model.prices import goods
from ..model.rules import GameRules

_MOST = 1e18  # past the sum of any million amounts


def is_sound_economy(team: Standing, rules: GameRules) -> bool:
    return (
        team.rates.keys() <= team.resources.keys()
        and all(abs(rate) <= _MOST for rate in team.rates.values())
        and all(0 <= amount <= _MOST for amount in (team.upkeep, team.population, team.housing or 0))
        and len(team.upgrades) == len(rules.upgrades.keys() & team.upgrades)
        and len(team.jobs or ()) <= MOST_JOBS + 2 * len(goods(rules))
        and all(_is_job(job, rules) for job in team.jobs or ())
        and (team.saving_for is None or team.saving_for in goods(rules))
    )


def _is_job(job: Job, rules: GameRules) -> bool:
    return (
        job.good in goods(rules)
        and 0 <= (job.progress or 0) <= 1
        and UNLISTED <= job.at < 2**31
        and 1 <= job.number <= _MOST
    )
