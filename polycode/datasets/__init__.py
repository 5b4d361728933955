"""The toys and the bundled samples, as labelled rows."""
