"""The Missing class page."""
