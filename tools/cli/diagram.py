"""`crenel diagram`: a state machine or a tech tree, in words or as a picture."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.text import Text

from . import options
from .layers import RuleOptions
from .options import argument
from .output import print_json, say, wrote
from .wording import number

if TYPE_CHECKING:
    from ...engine.ai.machine_rules import MachineRule
    from ..modding.machines import Machine
    from ..modding.tech_tree import TechTree


def diagram(
    layers: RuleOptions,
    name: Annotated[
        str, argument("NAME", "A general, a machine under `behaviors` or `squads`, or a faction. `none` has all goods.")
    ] = "none",
    scenario: Annotated[str | None, argument("SCENARIO", "Count this scenario's overrides too.")] = None,
    output: Annotated[Path | None, options.output("F.svg", "Draw it as a .svg, .png or .pdf.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show the state machine of a unit, squad or general, or the tech tree of a faction or of the whole game."""
    from ..modding.machines import find_entry, find_machine
    from ..modding.tech_tree import tech_tree

    rules = layers.rules() if scenario is None else layers.rules(scenario).for_scenario(scenario)
    family, entry = find_entry(rules, name)
    if family == "factions":
        _show_tech_tree(tech_tree(rules, entry if entry in rules.factions else None), output, as_json)
    else:
        _show_machine(find_machine(rules, name), output, as_json)


def _show_tech_tree(tree: "TechTree", output: Path | None, as_json: bool) -> None:
    if output:
        from ..lab.report.tech_diagram import save_tech_diagram

        save_tech_diagram(tree, output)
    files = wrote(output)
    if as_json:
        print_json(
            {"key": tree.key, "goods": {name: tech.as_json() for name, tech in tree.techs.items()}, "files": files}
        )
    elif not output:
        _print_tech_tree(tree)


def _print_tech_tree(tree: "TechTree") -> None:
    say(Text.assemble((tree.title, "bold"), ": each comes after what it needs"))
    for name, tech in tree.techs.items():
        say()
        remark = "; ".join([f" {tech.family.removesuffix('s')}", tech.terms, *tech.notes])
        say(Text.assemble((f"[{name}]", "bold cyan"), remark))
        for role, names in tech.links.items():
            say(f"  <-- {tech.link_text(role, names)}")
        if tech.hindrance:
            say(f"  never: {tech.hindrance}", "red")


def _show_machine(machine: "Machine", output: Path | None, as_json: bool) -> None:
    if output:
        from ..lab.report.state_diagram import save_diagram

        save_diagram(machine, output)
    files = wrote(output)
    if as_json:
        table = machine.table.model_dump(
            mode="json", by_alias=True, include={"start", "states", "transitions", "params"}
        )
        print_json({"key": machine.key, **table, **({"start": None} if machine.graded else {}), "files": files})
    elif not output:
        (_print_graded if machine.graded else _print_machine)(machine.key, machine.table)


def _print_machine(key: str, machine: "MachineRule") -> None:
    say(Text.assemble((key, "bold"), ": under each state, the first row that holds fires"))
    row_width = max(map(len, machine.transitions), default=0)
    state_width = max(map(len, machine.states))
    for name in dict.fromkeys([machine.start, *machine.states]):
        say()
        remark = f" does {machine.states[name].do}" + (", and is the start" if name == machine.start else "")
        say(Text.assemble((f"[{name}]", "bold cyan"), (remark, "dim")))
        rows = machine.leaving(name)
        for row_name in rows:
            row = machine.transitions[row_name]
            arrow = f"  {'`' if row_name == rows[-1] else '|'}-- {row_name + ' ':-<{row_width + 2}}-> "
            say(Text.assemble(arrow, (f"{row.to:{state_width}}", "cyan"), ("  when ", "dim"), row.when))
    if machine.params:
        say()
        say("with " + ", ".join(f"{name} = {number(value)}" for name, value in machine.params.items()))


def _print_graded(key: str, machine: "MachineRule") -> None:
    say(Text.assemble((key, "bold"), ": all rules fire at once, and each asks for the activation in brackets"))
    width = max(map(len, machine.transitions), default=0)
    for state in machine.states:
        say()
        say(f"[{state}]", "bold cyan")
        for name, row in machine.transitions.items():
            if row.to == state:
                weight = "" if row.priority == 1 else f", with weight {number(row.priority)}"
                say(Text.assemble(f"  <-- {name:{width}}", ("  when ", "dim"), row.when, (weight, "dim")))
