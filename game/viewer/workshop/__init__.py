"""Training a network. `draft`, `mod_folder`, `lessons` and `cell_editor` hold the state, and need no OpenGL."""
