"""A running match: its set-up, commands, frames, snapshots and reloading."""
