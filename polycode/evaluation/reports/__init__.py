"""What the app and the command line tell of a cross-validation."""
