"""What a user hands to an estimator: rows, targets and parameters, checked and put in one form."""
