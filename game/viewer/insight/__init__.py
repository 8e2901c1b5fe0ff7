"""Inspecting a match: which general's mind shows, the figure that is picked, and the overlays on the field."""
