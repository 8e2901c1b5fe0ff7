"""Builds the sprite sheets in data/ from SVG drawings and TOML poses."""
