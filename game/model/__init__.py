"""The game's plain data: quantities, kinds, scenarios, events, commands, frames and results."""
