"""The layer under every brain that decides what to build, research and buy beside soldiers, and where."""
