"""What every scene draws with: sprites, sounds, colors, fonts and widgets."""
