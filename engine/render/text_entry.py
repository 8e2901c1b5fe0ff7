"""A line of text that is being typed."""

from arcade import key

LONGEST = 300  # characters


class TextEntry:
    def __init__(self) -> None:
        self.text = ""
        self.caret = 0

    def set(self, text: str) -> None:
        self.text = text[:LONGEST]
        self.caret = len(self.text)

    def insert(self, typed: str) -> None:
        typed = "".join(filter(str.isprintable, typed))[: LONGEST - len(self.text)]
        self.text = self.text[: self.caret] + typed + self.text[self.caret :]
        self.caret += len(typed)

    def move(self, motion: int) -> None:
        """Carry out one of pyglet's text motions."""
        text, caret = self.text, self.caret
        earlier, later = max(caret - 1, 0), min(caret + 1, len(text))
        self.text, self.caret = {
            key.MOTION_BACKSPACE: (text[:earlier] + text[caret:], earlier),
            key.MOTION_DELETE: (text[:caret] + text[later:], caret),
            key.MOTION_LEFT: (text, earlier),
            key.MOTION_RIGHT: (text, later),
            key.MOTION_BEGINNING_OF_LINE: (text, 0),
            key.MOTION_END_OF_LINE: (text, len(text)),
        }.get(motion, (text, caret))
