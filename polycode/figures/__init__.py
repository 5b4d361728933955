"""Pure functions that decide how data are pictured: planes to draw on, colours and markers."""
