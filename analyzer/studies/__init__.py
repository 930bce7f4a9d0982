"""One module for each study: the Setups that it plays, and how it reads their tallies."""
