"""Reading, layering and checking TOML rules."""
