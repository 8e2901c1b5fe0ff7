"""`crenel diagram`: a state machine, in words or as a picture."""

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


def diagram(
    layers: RuleOptions,
    name: Annotated[str, argument("NAME", "A general, or a machine under `behaviors` or `squads`.")],
    output: Annotated[Path | None, options.output("F.svg", "Draw it as a .svg, .png or .pdf.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show the state machine of a unit, squad or general, with all that it inherits."""
    from ..modding.machines import find_machine

    machine = find_machine(layers.rules(), name)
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
