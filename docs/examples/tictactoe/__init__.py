"""Tic-tac-toe against the engine's minimax."""
