"""What users give, read once into types: tables, grids, experiments and strategy files."""
