"""Plays games in chunks, on threads or a cluster."""
