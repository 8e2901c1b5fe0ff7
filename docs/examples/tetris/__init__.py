"""Tetris, played by the engine's weighted score."""
