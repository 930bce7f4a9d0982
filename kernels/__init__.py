"""What happens in a game: compiled rules and players. Internal, and free of I/O."""
