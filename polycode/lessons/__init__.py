"""Lessons: their model, the course with a file for each chapter, slides, and their export."""
