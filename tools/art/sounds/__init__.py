"""The sounds, which are synthesized from sines and filtered noise."""
