"""Measurements to rerun: speed/ is `crenel bench`, and each module here is `python -m crenel.tools.bench.NAME`."""
