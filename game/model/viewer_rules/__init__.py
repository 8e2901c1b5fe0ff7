"""The TOML tables that the viewer reads. None of them changes a match."""
