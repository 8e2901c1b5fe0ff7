"""Builds the sprite sheets in data/sprites from SVG drawings and TOML poses."""
