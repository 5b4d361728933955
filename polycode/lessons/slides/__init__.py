"""The pictures that a lecturer can keep as slides, and the file that holds them."""
