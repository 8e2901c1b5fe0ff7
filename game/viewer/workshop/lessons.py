"""Teaching a general in the middle of a match, and playing on with what it has learned."""

from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ....engine.ai.examples import SUFFIX, read_training_set
from ....engine.ai.training import Training
from ....engine.errors import InputError
from ....engine.words import name_list
from ...generals.neural import NeuralRule
from ...match.commands import ReloadCommand
from ...match.match import Match
from ...match.stage import Stage
from ...model.frame import Frame, Standing
from ...replay import Footage, branch
from ...rules.plugin_loading import Plugins
from ...rules.rulebook import Rulebook
from ...schooling import PARENT, THESIS_EXAMPLES, general_table
from .draft import NetworkDraft
from .mod_folder import ModFolder

_TAUGHT = "taught_{team}"  # each team's is a general of its own, so a lesson changes no other team


@dataclass(frozen=True)
class MatchLesson:
    """One team's general, at one moment of some footage."""

    footage: Footage
    stage: Stage
    frame: Frame
    team: int

    def __post_init__(self) -> None:
        if self.frame.outcome:
            raise InputError("The match is over. Go back to a moment that can still be changed.")
        if not self.standing.alive or self.standing.castle_health is None:
            raise InputError("A general with no castle has nothing to decide.")
        if not isinstance(self.stage.rules.generals.get(self.parent), NeuralRule):
            raise InputError(f"These rules have no general called {PARENT} for a trained one to extend.")

    @property
    def standing(self) -> Standing:
        return self.frame.teams[self.team - 1]

    @property
    def is_neural(self) -> bool:
        return isinstance(self.stage.rules.generals[self.standing.general], NeuralRule)

    @property
    def parent(self) -> str:
        """The general whose tactics the taught one has."""
        general = self.standing.general
        if general == self._name:
            return self.stage.rules.tree.lineage("generals", general)[:2][-1]
        return general if self.is_neural else PARENT

    @property
    def is_latest(self) -> bool:
        """Whether the match is live and has gone no further than this moment."""
        return bool(self.footage.match) and self.frame.tick >= self.footage.end

    @property
    def _name(self) -> str:
        return _TAUGHT.format(team=self.team)

    @property
    def _rule(self) -> NeuralRule:
        rule = self.stage.rules.generals[self.standing.general if self.is_neural else self.parent]
        assert isinstance(rule, NeuralRule)
        return rule

    def new_draft(self, folder: Path) -> NetworkDraft:
        """A draft with the examples that lie beside the general's network, or else the thesis's."""
        saved = self.stage.rules.tree.problem(("generals", self.parent, "network", "hidden_weights"), "").cause.file
        own = Path(f"{str(saved).removesuffix('.toml')}{SUFFIX}")
        source = own if own.is_file() else THESIS_EXAMPLES
        return NetworkDraft(read_training_set(source), ModFolder(folder, source))

    def load_into(self, draft: NetworkDraft) -> None:
        """Set a draft to what the network is about to be told, and to what the general is doing."""
        rule, standing = self._rule, self.standing
        columns = list(draft.senses), list(draft.behaviors)
        if not draft.is_general:
            names = name_list(draft.examples.names)
            raise InputError(f"The examples beside this general do not have a general's inputs and outputs: {names}.")
        if not draft.training and columns == (rule.network.inputs, rule.network.outputs):
            draft.network = rule.network
        listener = rule.model_copy(update={"network": rule.network.model_copy(update={"inputs": columns[0]})})
        senses = dict.fromkeys(rule.senses, 0.0) | standing.senses
        draft.inputs = listener.inputs_from(senses, standing.activations)
        draft.wanted = np.array([standing.activations[name] for name in draft.behaviors]).round(2)

    def play_on(
        self, training: Training, plugins: Plugins | None = None, tell: Callable[[float], object] = lambda _: None
    ) -> Footage:
        """Put a network in command from this moment: in the match itself if `is_latest`, and else in a branch of it."""
        tables = {"generals": {self._name: general_table(training, self._name, self.parent)}}

        def taught(entry: Any) -> Any:
            if not isinstance(entry, ReloadCommand):
                return entry
            leaders = [self._name if team == self.team else name for team, name in enumerate(entry.generals, 1)]
            return ReloadCommand(entry.tick, entry.rules.amended("the workshop", tables), leaders)

        with ExitStack() as on_failure:
            footage = self.footage
            if not self.is_latest:
                footage = on_failure.enter_context(branch(footage, self.frame.tick, plugins=plugins, on_progress=tell))
            recorder = footage.recorder
            assert recorder
            match = recorder.match
            # What is yet to enter a branch would put the old general back.
            now, *script = map(taught, [ReloadCommand(match.tick, match.rules, match.stage.generals), *recorder.script])
            match.reload(now.rules, now.generals)
            recorder.script = deque(script)
            on_failure.pop_all()
        return footage


def with_lessons(rules: Rulebook, match: Match) -> Rulebook:
    """Rules that were read afresh from their files, with the taught generals of a match laid on top again."""
    taught = {name for team, name in enumerate(match.stage.generals, 1) if name == _TAUGHT.format(team=team)}
    layers = [layer for layer in match.rules.layers if not layer.documents[0].text]
    lessons = [layer for layer in layers if taught & layer.values.get("generals", {}).keys()]
    return rules.topped(lessons) if lessons else rules
