"""The paper's programs written out in full, sharing no code with the solver."""

import cvxpy as cp
import numpy as np

PRECISE = {"solver": cp.CLARABEL, "tol_gap_abs": 1e-8, "tol_gap_rel": 1e-8, "tol_feas": 1e-8}


def all_stumps(X):
    columns = [np.ones(len(X))]
    for feature in X.T:
        values = np.unique(feature)
        columns += [np.sign(feature - cut) for cut in (values[1:] + values[:-1]) / 2]
    return np.column_stack(columns)


def all_features(X):
    return np.c_[np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)]


def all_bumps(X, width):
    Z = all_features(X)[:, 1:]
    squared = ((Z[:, None] - Z[None]) ** 2).sum(axis=2)
    return np.c_[np.ones(len(X)), np.exp(-squared / (2 * width**2 * X.shape[1]))]


def scores(F, T, distance):
    return F @ T.T if distance == "dot" else -((F[:, None] - T[None]) ** 2).sum(axis=2)


def objective(model, X, y, cost):
    """J of a multi-class model, from its definition."""
    S = scores(model.embed(X), model.code, model.distance)
    slack = [max(0, 1 - s[c] + np.delete(s, c).max()) for s, c in zip(S, y, strict=True)]
    alpha = sum(np.linalg.norm(w, model.norm) for w in model.weights)
    return alpha + (model.code**2).sum() + np.sum(cost * np.array(slack))


def multiclass_tuples(y, n_classes):
    """(row, better, worse, margin, group) of each preference."""
    return [(i, a, b, 1.0, i) for i, a in enumerate(y) for b in range(n_classes) if b != a]


def embedding_optimum(H, tuples, cost, T, norm=2, distance="dot"):
    """The least J over f = H W: a linear program, or for norm 2 a group lasso."""
    row, a, b, margin, group = map(np.array, zip(*tuples, strict=True))
    W = cp.Variable((H.shape[1], T.shape[1]))
    xi = cp.Variable(group.max() + 1, nonneg=True)
    lead = cp.sum(cp.multiply(H[row] @ W, T[a] - T[b]), axis=1)
    if distance == "euclidean":
        lead = 2 * lead - (T[a] ** 2).sum(axis=1) + (T[b] ** 2).sum(axis=1)
    J = cp.sum(cp.norm(W, norm, axis=1)) + (T**2).sum() + cp.sum(cp.multiply(cost, xi))
    return cp.Problem(cp.Minimize(J), [lead >= margin - xi[group]]).solve(**PRECISE)


def problem_nine(S, grades, C, rho, weights):
    """The slack term of (9) as a CVXPY expression in the scores S."""
    total = 0
    for i, row in enumerate(grades):
        relevant, irrelevant = np.flatnonzero(row > 0), np.flatnonzero(row == 0)
        across = [1 - S[i, a] + S[i, b] for a in relevant for b in irrelevant]
        within = [rho - S[i, a] + S[i, b] for a in relevant for b in relevant if row[a] > row[b]]
        if across:
            total += C * weights[i] * cp.pos(cp.max(cp.hstack(across)))
        if within:
            total += C * weights[i] * cp.sum(cp.pos(cp.hstack(within))) / len(within)
    return total
