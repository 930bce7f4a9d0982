"""Unchibasami again, for many games side by side. Its tests hold it to the plain rules."""
