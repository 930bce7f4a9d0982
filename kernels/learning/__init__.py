"""Players that work out their own moves from the rules, for any game."""
