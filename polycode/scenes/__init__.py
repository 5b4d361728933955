"""A scene is all that a run on the stage starts from. Here are its settings, links and files."""
