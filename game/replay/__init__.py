"""Recording a match, going back in it, and branching from it. None of this needs a window."""

from ..replay_names import SUFFIX, is_replay
from .branching import Change, UnbranchableError, branch
from .footage import Footage
from .recorder import Recorder
from .tape import Tape
