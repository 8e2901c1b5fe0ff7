"""Battle plans: how a general with no castle divides its army into squads, and what each of them does."""
