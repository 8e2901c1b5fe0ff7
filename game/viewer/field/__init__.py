"""Drawing the battlefield: terrain, units, buildings, projectiles and effects."""
