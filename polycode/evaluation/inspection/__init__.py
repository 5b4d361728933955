"""Looking into a fitted model: its code, its map, and the reasons for its answers."""
