"""All that touches Numba's insides. No other folder may import its private modules."""
