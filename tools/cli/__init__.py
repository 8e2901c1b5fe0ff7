"""The `crenel` command. Each command imports the game only when it runs, which keeps `--help` quick."""

from .app import main
