"""A lecturer's own lesson: slides, and the file that holds them."""
