"""The paper's experiments, and ours with a real class that has no rows."""
