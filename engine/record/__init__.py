"""Keeping a long run of moments in little room: `series` packs arrays, and `blocks` files the result."""
