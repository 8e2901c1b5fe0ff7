"""`python -m crenel.tools.bench.flaws` measures how often `crenel audit` finds a planted flaw, and a false one."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

from ...game import MatchSpec, Rulebook, load_rules
from ..lab.audit.audit import Finding, audit_game
from ..lab.audit.limits import read_limits
from ..lab.run.runner import Runner

MODS = Path(__file__).with_name("flaws.toml")
_SEEDS_APART = 100_000


def read_cases() -> dict[str, dict[str, Any]]:
    return tomllib.loads(MODS.read_text(encoding="utf-8"))


def rules_of(name: str, case: dict[str, Any]) -> Rulebook:
    return load_rules().amended(name, case["mod"])


def is_planted(finding: Finding, case: dict[str, Any]) -> bool:
    return finding.check.kind in case.get("finds", ()) and case.get("subject", finding.subject) == finding.subject


def main(
    names: Annotated[list[str] | None, typer.Argument(help="The mods to audit. By default, all.")] = None,
    minutes: float = 2,
    jobs: int | None = None,
) -> None:
    """Audit each mod on seeds of its own, and print what was found."""
    planted, sound = list[bool](), list[bool]()
    for number, (name, case) in enumerate(read_cases().items(), 1):
        if names and name not in names:
            continue
        first = MatchSpec("classic", number * _SEEDS_APART)
        audit = audit_game(rules_of(name, case), first, 60 * minutes, read_limits(), Runner(jobs))
        if "finds" in case:
            planted.append(is_right := any(is_planted(finding, case) for finding in audit.findings))
        else:
            sound.append(is_right := not audit.findings)
        unsettled = sum(verdict == "open" for verdict in audit.verdicts.values())
        print(f"{name}: {'right' if is_right else 'WRONG'}, {audit.matches:,} matches, {unsettled} open", flush=True)
        for finding in audit.findings:
            keys = ", ".join(remedy.change.name for remedy in finding.remedies) or "no change"
            print(f"    {finding.check.kind}: {finding.check.headline}; {keys}", flush=True)
    print(f"Found {sum(planted)} of {len(planted)} planted flaws.")
    print(f"Raised an alarm on {len(sound) - sum(sound)} of {len(sound)} sound mods.")


if __name__ == "__main__":
    typer.run(main)
