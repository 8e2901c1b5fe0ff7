"""The screens of the window: menu, replays, loading, battle, what-if and result."""
