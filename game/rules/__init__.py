"""The rulebook: loading mods and plug-ins, checking the result, and watching its files."""
