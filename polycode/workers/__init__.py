"""Long fits, in processes of their own."""
