"""What a user knows about how the classes relate, and the prior on the code that follows."""
