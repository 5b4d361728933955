"""Classes with no training rows: their words, and the trials that tune them."""
