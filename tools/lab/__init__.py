"""Answers about balance, from many matches and with error bars."""
