"""Code books: designs, starts from the data, and checks."""
