"""What users keep and share: settings, scenes and their files."""
