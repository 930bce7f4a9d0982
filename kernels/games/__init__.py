"""A folder for each game: its state, rules, observation and players."""
