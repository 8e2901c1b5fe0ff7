"""One mechanic a file: what a modder writes, what an entity carries, and what happens each tick."""
