"""The search for the smallest change that meets some targets."""
