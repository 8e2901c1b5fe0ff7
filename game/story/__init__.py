"""Commentary, the lead, the odds and the graphs of a match, for both the window and the terminal.

All of it follows from the frames of whole game seconds, so it is the same at any speed. None of it draws.
"""
