"""Looking into a match: what generals thought, the figure that is picked, and the overlays on the field."""
