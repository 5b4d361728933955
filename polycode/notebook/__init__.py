"""The stage as a notebook widget."""
