"""Feeding the readers damaged files. Every input must give a result or an `InputError`."""
