"""Model files, CSV and the generated script."""
