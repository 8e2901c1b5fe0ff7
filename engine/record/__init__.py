"""Compact recordings: `series` delta-encodes successive arrays, and `blocks` stores them in an append-only file."""
