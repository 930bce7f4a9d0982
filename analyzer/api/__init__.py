"""The functions that `analyzer` exports, and from whose arguments the commands are made.

Each checks all that it is given before it plays. Heavy libraries are imported inside them, which
keeps `import analyzer` and --help quick.
"""
