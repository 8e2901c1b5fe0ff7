"""The base game: every stat, rule, table, map and sprite sheet."""

from pathlib import Path

FOLDER = Path(__file__).parent
