"""The window, pictures and clips. `launch` opens the window, and is safe to import without OpenGL.

Footage -> Playback -> MatchView (camera, field, overlays) -> panels -> a scene in the window, or an image
"""
