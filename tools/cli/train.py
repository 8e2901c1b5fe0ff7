"""`crenel train`: from a training set to a network, and to a mod that makes a general of it."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit

from ...engine.ai.regimen import Regimen
from ...engine.errors import InputError
from ...engine.io.overwriting import running
from ...engine.io.shell import command_line
from ...engine.words import counted
from . import options
from .examples import Outputs, note_faults, read_examples
from .options import argument, option
from .output import note, print_json, print_table, progress_meter, say, wrote
from .wording import number

if TYPE_CHECKING:
    from ...engine.ai.examples import TrainingSet
    from ...engine.ai.network import NetworkRule
    from ...engine.ai.training import Training
    from ..lab.experiments.training_seeds import Spread

_USUAL = Regimen()
_LEARNING = "Learning"


def train(
    file: Annotated[
        Path | None,
        argument("FILE", "A .trn file or a CSV, or a saved network to --try. By default, the thesis's rows."),
    ] = None,
    output: Annotated[Path | None, options.output("F.toml", "Where to save it.")] = None,
    name: Annotated[str | None, option("--name NAME", "The general's. By default, the file's.")] = None,
    outputs: Outputs = None,
    plot: Annotated[Path | None, options.written("--plot", "F.png", "Draw the error after each epoch.")] = None,
    tries: Annotated[
        list[str] | None, option("--try INPUTS", "Print the answer to 1,0,0.5 or to NAME=0.5,NAME=1. Repeatable.")
    ] = None,
    rate: Annotated[float, option("--rate X", "The learning rate.", _LEARNING)] = _USUAL.rate,
    momentum: Annotated[
        float, option("--momentum X", "The share of a weight's last change that it repeats.", _LEARNING)
    ] = _USUAL.momentum,
    hidden: Annotated[int, option("--hidden N", "Hidden neurons.", _LEARNING)] = _USUAL.hidden,
    error: Annotated[float, option("--error X", "Stop at this mean squared error.", _LEARNING)] = _USUAL.error,
    epochs: Annotated[int, option("--epochs N", "Stop after this many, restarts included.", _LEARNING)] = _USUAL.epochs,
    seed: Annotated[int, option("--seed N", "The same seed always gives the same network.", _LEARNING)] = _USUAL.seed,
    patience: Annotated[
        int, option("--patience N", "Restart after this many epochs without progress.", _LEARNING)
    ] = _USUAL.patience,
    seeds: Annotated[
        int, option("--seeds N", "Also report on this many seeds, from --seed up.", min=1, max=100_000)
    ] = 1,
    as_json: options.Json = False,
) -> None:
    """Train a network by backpropagation, and save it as a general that is ready for --mod.

    The defaults are the thesis's. If the error is not reached, it exits with 1, and saves the best network found
    unless that would replace a saved one.
    """
    from ...game import schooling

    if file and tries and not output and file.suffix.lower() == ".toml":
        network = schooling.load_network(file)
        answers = _try(network, tries)
        return print_json({"tries": answers}) if as_json else _print_tries(network, answers)
    regimen = Regimen(rate, momentum, hidden, error, epochs, seed, patience)
    examples = read_examples(file or schooling.THESIS_EXAMPLES, outputs)
    _note_columns(examples, file, saving=bool(output))
    note_faults(examples)
    general = _check_destination(examples, output, name) if output else None

    training, spread = _train(examples, regimen, seeds)
    is_kept = output and not (training.reached or running().force) and output.exists() and output.stat().st_size
    if is_kept:
        note(f"{output} is left as it was, since this network fell short. To replace it anyway, add --force.")
        output = general = None
    if output:
        schooling.save(training, output, general)
    if plot:
        from ..lab.report.error_curve import save_error_curve

        save_error_curve(training, plot)
    answers = _try(training.network, tries or [])
    files = wrote(output, plot)
    if as_json:
        counts = {"examples": len(examples), "epochs": training.epochs, "restarts": len(training.restarts)}
        outcome = {"error": training.error, "reached": training.reached, "general": general}
        print_json(counts | outcome | {"seeds": asdict(spread), "tries": answers, "files": files})
    else:
        _print_training(training, spread)
        _print_tries(training.network, answers)
        if not is_kept:
            _print_next_step(output, general)
    if spread.reached < seeds:
        note(f"Error {number(error)} was not reached. A large set often needs a lower --rate, such as 0.2.")
        raise Exit(1)
    return None


def _note_columns(examples: "TrainingSet", file: Path | None, saving: bool) -> None:
    from ...game.schooling import NotAGeneralError, column_notes, makes_general

    try:
        notes = column_notes(examples)
    except NotAGeneralError as error:
        raise InputError(f"{file}: {error}") from None
    if saving or makes_general(examples):
        for line in notes:
            note(line)


def _check_destination(examples: "TrainingSet", output: Path, name: str | None) -> str | None:
    """Refuse a bad one before the work is done. Return the general's name, if the examples make one."""
    from ...game.schooling import makes_general, name_general, saved_generals

    if output.suffix.lower() != ".toml":
        raise InputError(f"{output}: the name of a saved network must end in .toml")
    if makes_general(examples):
        return name_general(output, name)
    if not running().force and (generals := saved_generals(output)):
        found = f"holds the general {generals[0]!r}, and these examples make only a bare network"
        raise InputError(f"{output}: {found}; choose another name, or replace it with --force")
    return None


def _train(examples: "TrainingSet", regimen: Regimen, seeds: int) -> tuple["Training", "Spread"]:
    from ..lab.experiments.training_seeds import train_seeds

    with progress_meter("Training", regimen.epochs) as show:

        def after_epoch(training: "Training", error: float) -> None:
            show(training.epochs, f"epochs, seed {training.regimen.seed}, error {error:.6f}")

        return train_seeds(examples, regimen, seeds, after_epoch)


def _try(network: "NetworkRule", tries: list[str]) -> list[dict[str, list[float]]]:
    from ...engine.ai.example_editing import typed_row
    from ...engine.ai.examples import TrainingSet

    columns = TrainingSet.of(network.inputs, [], [])
    rows = [typed_row(columns, [word.strip() for word in words.split(",")]) for words in tries]
    return [{"inputs": row.tolist(), "outputs": network.fire(row).output.tolist()} for row in rows]


def _print_training(training: "Training", spread: "Spread") -> None:
    say(f"A network of {training.network.shape}, on {counted(len(training.examples), 'example')}", "bold")
    effort = f"{counted(training.epochs, 'epoch')} and {counted(len(training.restarts), 'restart')}"
    say(f"Seed {training.regimen.seed}: error {training.error:.3g} after {effort}.")
    if spread.count > 1:
        say(f"{spread.reached:,} of {spread.count:,} seeds reached error {number(training.regimen.error)}.")
        say(f"The median took {number(spread.median_epochs)} epochs, and the slowest {spread.most_epochs:,}.")
    if spread.thesis_epochs:
        say(f"The thesis took {spread.thesis_epochs} epochs on these examples.")


def _print_tries(network: "NetworkRule", answers: list[dict[str, list[float]]]) -> None:
    if answers:
        rows = (
            [side.removesuffix("s"), name, *(f"{answer[side][column]:.3f}" for answer in answers)]
            for side, names in (("inputs", network.inputs), ("outputs", network.outputs))
            for column, name in enumerate(names)
        )
        print_table(["", "Name", *(f">Try {count}" for count in range(1, len(answers) + 1))], rows)


def _print_next_step(output: Path | None, general: str | None) -> None:
    say()
    if not output:
        say("Add -o F.toml to save the network.")
    elif general:
        say(f"Try it: {command_line(['crenel', 'watch', 'classic', '--mod', output, '--generals', general + ',fsm'])}")
    else:
        say(f"Try it: {command_line(['crenel', 'train', output, '--try', 'INPUTS'])}")
