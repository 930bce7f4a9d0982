"""Tables, as CSV and for the terminal."""
