"""From the bytes of a file to a table of cells: one reader for each format."""
