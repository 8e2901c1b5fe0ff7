"""What is laid over the field. A panel is a function that paints itself on the canvas, each frame."""
