"""Labelled rows: toys, bundled samples, and edits to them."""
