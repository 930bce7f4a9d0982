"""Unchibasami: a sealed-bid card game for a pot of poop cards."""
