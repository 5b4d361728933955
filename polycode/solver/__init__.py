"""The model, the objective J, and the solvers that lower it step by step."""
