"""Making a neural general. `bench`, `shelf`, `lessons` and `typist` hold the state, and need no OpenGL."""
