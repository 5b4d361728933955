"""The Code geometry page."""
