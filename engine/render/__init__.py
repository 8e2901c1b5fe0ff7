"""Drawing with Arcade. Everything measures from the top left, with y growing downward.

`box`, `camera`, `minimap`, `colors`, `atlas`, `coverage` and `display` need no OpenGL; the other modules do.
"""
