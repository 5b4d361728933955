"""Reading files: tables, and those of predictions, relations and codes."""
