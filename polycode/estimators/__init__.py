"""The scikit-learn face of the solvers.

A fit reads downwards. The estimator, in one of the files here, has `inputs/` turn its rows into a
`TrainingSet` and its parameters into a `Plan`. `fitting/solve.py` hands those two to a solver.
Calibration, tuning and the trials of `unseen/` only call that same function on parts of the rows.
"""
