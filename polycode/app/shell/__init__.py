"""What every page of the app shares."""
