"""Making a neural general. `draft`, `mod_folder`, `lessons` and `editor` hold the state, and need no OpenGL."""
