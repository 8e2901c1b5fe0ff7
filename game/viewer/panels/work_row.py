"""A row of tiles on a team's card: at the left what it is making, and at the right the upgrades that it has done."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from ....engine.render import Box, faded, mixed
from ....engine.words import listed, spoken
from ...generals.wording import plain
from ...model.frame import UNLISTED, Job
from ...model.prices import goods
from ...model.rules import GameRules, once_per_rulebook
from ..assets.ui import MICRO, SMALL, TINY
from ..view.match_view import MatchView
from .secrecy import is_secret
from .tips import Tip

WORK_HEIGHT = 29
_TILE, _BADGE = 22, 20  # sides
_SPACE = 3
_COUNT = MICRO._replace(bold=True)


@once_per_rulebook
def has_work(rules: GameRules) -> bool:
    """Whether there is more to make than units that all take the same time."""
    is_timed = any(kind.build_seconds is not None for kind in rules.kinds.values())
    return is_timed or bool(rules.upgrades) or any(kind.cost for kind in rules.buildings.values())


def paint_good(view: MatchView, box: Box, name: str, team: int) -> None:
    """A kind's sprite. An upgrade has its icon or that of its status, or else its initials."""
    ui, rules = view.ui, view.stage.rules
    if name in rules.kinds:
        ui.icon(view.field.sprite_table.icon[view.stage.kinds.index(name)], box, ui.theme.teams[team])
    elif icon := (upgrade := rules.upgrades[name]).icon or (upgrade.apply and rules.statuses[upgrade.apply].look.icon):
        ui.icon(ui.atlas.clips[icon]["idle"].first, box.grown(-2))
    else:
        first, *others = spoken(name).split() or ["?"]
        ui.text(first[0] + (others[0][0] if others else first[1:2]), box.center, _COUNT, ui.theme.accent, "center")


def paint_work(view: MatchView, row: Box, team: int) -> None:
    standing, order = view.readout.teams[team - 1], _order(view.stage.rules)
    jobs = sorted(standing.jobs or [], key=lambda job: order[job.good])  # so that tiles do not change places
    groups = [list(group) for _, group in groupby(jobs, lambda job: job.good)]
    spare = max(row.width - sum(map(_width, groups)), row.width * 0.3)
    taken = _upgrades(view, row, team, max(int(spare // (_BADGE + _SPACE)), 1))
    if standing.jobs is not None:
        _jobs(view, row._replace(width=row.width - taken), team, groups)


@once_per_rulebook
def _order(rules: GameRules) -> dict[str, int]:
    """What takes longest, and is rarest, comes first: upgrades, then buildings, then units."""
    return {name: -number for number, name in enumerate(goods(rules))}


def _total(jobs: Iterable[Job]) -> int:
    return sum(job.number for job in jobs)


def _count_text(jobs: list[Job]) -> str:
    return "" if (total := _total(jobs)) == 1 else str(total) if total < 100 else "99+"


def _width(jobs: list[Job]) -> float:
    return _TILE + _SPACE + (_COUNT.width(text) + 3 if (text := _count_text(jobs)) else 0)


def _jobs(view: MatchView, row: Box, team: int, groups: list[list[Job]]) -> None:
    ui, left, top = view.ui, row.left, row.top + 1
    if not groups:
        ui.text("Idle", (left, top + _TILE / 2 + 2), SMALL, faded(ui.theme.muted, 0.7))
    for place, jobs in enumerate(groups):
        rest = groups[place:]
        if left + sum(map(_width, rest)) > row.right and left + _width(jobs) + _BADGE > row.right:
            _more(view, Box(left, top + 2, _BADGE, _BADGE), f"+{len(rest)}", Tip("Also", list(map(_job_line, rest))))
            return
        tile = Box(left, top, _width(jobs) - _SPACE, WORK_HEIGHT - 3)
        hovered = ui.hotspot(tile, Tip(spoken(jobs[0].good), [_job_words(jobs)]))
        ui.box(tile, mixed(ui.theme.raised, ui.theme.line, 0.6 * hovered), 3)
        paint_good(view, Box(left + 1, top + 1, _TILE - 2, _TILE - 2), jobs[0].good, team)
        ui.text(_count_text(jobs), (tile.right - 3, top + _TILE / 2), _COUNT, ui.theme.text, "right")
        ui.inset(bar := Box(left + 1, tile.bottom - 4, tile.width - 2, 3), 1, 0.6)
        if progress := max(job.progress or 0 for job in jobs):
            ui.box(bar._replace(width=bar.width * progress), ui.theme.accent, 1)
        left = tile.right + _SPACE


def _job_words(jobs: list[Job]) -> str:
    begun = [job for job in jobs if job.progress is not None]
    making, waiting, best = _total(begun), _total(jobs) - _total(begun), max(job.progress or 0 for job in jobs)
    parts = [f"{best:.0%} done" if making == 1 else f"{making:,} under way, the first {best:.0%} done"] * bool(making)
    return "; ".join(parts + [f"{waiting:,} waiting"] * bool(waiting))


def _job_line(jobs: list[Job]) -> str:
    return f"{spoken(jobs[0].good)}: {_job_words(jobs)}"


def _upgrades(view: MatchView, row: Box, team: int, most: int) -> float:
    """The latest, as many as fit, and a count of the others. It returns the width that they take."""
    ui, rules, done = view.ui, view.stage.rules, view.readout.teams[team - 1].upgrades
    hidden = done[: len(done) - most + 1] if len(done) > most else []
    badges = [Box(row.right - _BADGE - n * (_BADGE + _SPACE), row.top + 4, _BADGE, _BADGE) for n in range(most)]
    for badge, name in zip(badges, shown := done[len(hidden) :][::-1], strict=False):
        ui.box(badge, mixed(ui.theme.panel, ui.theme.accent, 0.12), _BADGE, faded(ui.theme.accent, 0.7), 1)
        paint_good(view, badge.grown(-1), name, team)
        ui.hotspot(badge, Tip(f"{spoken(name)} is researched", [rules.upgrades[name].description]))
    if hidden:
        ui.box(badges[-1], mixed(ui.theme.panel, ui.theme.accent, 0.12), _BADGE, faded(ui.theme.accent, 0.7), 1)
        _more(view, badges[-1], "+" * bool(shown) + str(len(hidden)), Tip("Researched", list(map(spoken, hidden))))
    return (len(shown) + bool(hidden)) * (_BADGE + _SPACE)


def _more(view: MatchView, box: Box, count: str, tip: Tip) -> None:
    view.ui.text(count, box.center, TINY if len(count) < 3 else MICRO, view.ui.theme.text, "center")
    view.ui.hotspot(box, tip)


def queue_rows(view: MatchView, figure: Any) -> list[tuple[str, str]]:
    """For the card of a producer. It is not called idle if the frame may have left out its work."""
    team, kind = int(figure["team"]), view.stage.rules.kind(view.stage.kinds[figure["kind"]])
    if not (team and kind.production) or figure["work_left"] or is_secret(view, team):
        return []
    standing = view.readout.teams[team - 1]
    jobs = standing.jobs or []
    own, is_whole = (
        [job for job in jobs if job.at == figure["id"]],
        standing.jobs is not None and all(job.at != UNLISTED for job in jobs),
    )
    making = [f"{spoken(job.good)}, {job.progress:.0%} done" for job in own if job.progress is not None]
    runs = groupby((job for job in own if job.progress is None), lambda job: job.good)
    waiting = [f"{_total(run):,} \N{MULTIPLICATION SIGN} {plain(good)}" for good, run in runs]
    rows = [("Makes", words) for words in making or ["Nothing"] * is_whole]
    return rows + [("Queue", listed(waiting, 3) + ("" if is_whole else ", at least"))] * bool(waiting)
