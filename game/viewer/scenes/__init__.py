"""The screens of the window: menu, preparation, battle and result."""
