"""What every game's kernel shares: the loop, outcomes, random streams and events."""
