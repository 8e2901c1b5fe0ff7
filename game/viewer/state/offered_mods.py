"""The shipped mods that the menu offers, on top of those that the command line gave."""

from ...rules.mods import LoadOrder, shipped_mods
from ...rules.rulebook import Rulebook


class OfferedMods:
    def __init__(self, rules: Rulebook) -> None:
        self.descriptions = {mod.name: mod.about.description for mod in LoadOrder(shipped_mods().values()).mods}
        self.given = [mod.name for mod in rules.mods]  # these cannot be switched off
        self.chosen: list[str] = []

    def toggle(self, rules: Rulebook, name: str) -> Rulebook:
        """The rules with one mod switched. If they have a mistake, it raises `InputError` and nothing changes."""
        chosen = [other for other in self.descriptions if (other in self.chosen) != (other == name)]
        rules = rules.with_mods([shipped_mods()[other] for other in chosen])
        self.chosen = chosen
        return rules
