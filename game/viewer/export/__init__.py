"""Pictures and clips of a match, as files. Importing this package needs no OpenGL."""

from .exporting import export
from .request import Request
