"""What a match counts for each team and kind."""

from typing import NewType

import numpy as np

from ...engine.ecs import Array

Fielded = NewType("Fielded", Array)
"""[team, kind]: how many have been made."""
Dealt = NewType("Dealt", Array)
"""[team, kind]: the damage that they have done, after defense."""
Attacking = NewType("Attacking", Array)
"""[team, kind]: the ticks for which they have had a target in range, summed over them all."""
Built = NewType("Built", Array)
"""[team, kind]: the buildings that it has finished."""
Spent = NewType("Spent", Array)
"""[team, good]: what it has paid for them, in gold's worth."""

BY_GOOD = {Fielded: np.int64, Dealt: np.float64, Attacking: np.int64, Built: np.int64, Spent: np.float64}
"""Each has a column for every good, of which the kinds are the first."""
