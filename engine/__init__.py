"""The parts of Crenel that know no game: entities, rules files, space, AI algorithms and drawing."""

import time

IMPORTED_AT = time.time()
"""A source file that was saved after this may differ from the code that is running."""
