"""Measurements that anyone can rerun. Each module is a command: `python -m crenel.tools.bench.NAME`."""
