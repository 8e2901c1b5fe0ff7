"""The window and the pictures. `launch` is the way in, and the one module that is safe to import without OpenGL.

Feed -> Playback -> Broadcast (camera, field/, panels/) -> a scene in the window, or an image
"""
