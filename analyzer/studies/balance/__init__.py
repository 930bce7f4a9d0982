"""The balance report: whether a game is fair, and whether its advanced rules do as claimed."""
