"""What a match means: who leads, what was news, and how it went over time. The window and the terminal both tell it.

All of it follows from the frames of whole game seconds, so it is the same at any speed. None of it draws.
"""
