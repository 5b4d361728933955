"""A weighted sum of models is a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from polycode.solver.code_step import rescaled
from polycode.solver.model import Model


def blend(models: Sequence[Model], weights: Sequence[float]) -> Model:
    """One model whose differences of scores are the weighted sum of these models' (dot scores).

    Side by side, the code books give the sum exactly. With the mean word taken out they have
    rank k - 1 at most, so the SVD reduces them to that length and loses nothing.
    """
    codes = [model.code - model.code.mean(axis=0) for model in models]
    # A model's scale is free. Unit codes let each shape the blend's code by its weight alone.
    sizes = [float(np.linalg.norm(code)) or 1.0 for code in codes]
    shares = np.sqrt(weights)
    joined = np.hstack(
        [code * share / size for code, share, size in zip(codes, shares, sizes, strict=True)]
    )
    axes = np.linalg.svd(joined, full_matrices=False)[2][: len(joined) - 1].T
    parts = np.split(axes, np.cumsum([code.shape[1] for code in codes])[:-1])
    terms = zip(models, parts, shares, sizes, strict=True)
    summed = replace(
        models[0],
        code=joined @ axes,
        batches=tuple(batch for model in models for batch in model.batches),
        weights=np.vstack(
            [model.weights @ part * (share * size) for model, part, share, size in terms]
        ),
    ).merged()
    return rescaled(summed) if summed.weights.any() else summed
