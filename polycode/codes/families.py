"""Families of classes that are alike and lie together on the map, and names for them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import scipy

from polycode.arrays import Floats, Ints
from polycode.codes.layout import neighbour_graph

_MOST_NAMED, _NEAR = 3, 6
_SMALL_WORDS = {"and", "the", "for", "with", "common", "class", "other", "misc"}
_SMALL_WORDS |= {"you", "your", "are", "from", "how", "what", "when", "where", "who", "why"}


def families_of(words: Floats, likeness: Floats) -> Ints:
    """Each class's family, the largest first. There are about as many as each has members.

    Groups that touch on the map are merged, those with the most likeness between them first.
    """
    k, weights = len(words), neighbour_graph(likeness).toarray()
    touches = np.zeros((k, k), dtype=bool)
    touches[np.arange(k)[:, None], scipy.spatial.KDTree(words).query(words, _NEAR + 1)[1]] = True
    touches |= touches.T
    weights, sizes, family = weights + 1e-4 * touches / k, np.ones(k), np.arange(k)
    np.fill_diagonal(touches, False)
    merit = np.where(touches, weights, 0)
    for _ in range(k - round(1.3 * k**0.5)):
        a, b = np.unravel_index(merit.argmax(), merit.shape)
        if merit[a, b] <= 0:
            break
        family[family == b], sizes[a] = a, sizes[a] + sizes[b]
        weights[a] = weights[:, a] = weights[a] + weights[b]
        touches[a] = touches[:, a] = touches[a] | touches[b]
        touches[a, a] = touches[b] = touches[:, b] = merit[b] = merit[:, b] = False
        merit[a] = merit[:, a] = touches[a] * weights[a] / (sizes[a] * sizes)
    _, family, counts = np.unique(family, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-counts, kind="stable"))[family]


def family_styles(words: Floats, families: Ints, n_colours: int) -> Ints:
    """A number for each class, whose remainder by `n_colours` is the same throughout a family.

    Each family takes the colour whose nearest use so far is the farthest away.
    """
    styles, room = np.zeros(len(words), dtype=int), np.full((n_colours, len(words)), np.inf)
    for family in range(families.max() + 1):
        members = np.flatnonzero(families == family)
        colour = room[:, members].min(axis=1).argmax()
        styles[members] = colour + n_colours * np.arange(len(members))
        distances = scipy.spatial.distance.cdist(words[members], words).min(axis=0)
        room[colour] = np.minimum(room[colour], distances)
    return styles


def in_line(likeness: Floats, families: Ints | None = None) -> Ints:
    """An order with like classes side by side, in which each family stays together."""
    if families is not None:
        shares = np.eye(families.max() + 1)[families] / np.bincount(families)
        between = np.log(shares.T @ np.exp(likeness - likeness.max()) @ shares + 1e-300)
        groups = (np.flatnonzero(families == family) for family in in_line(between))
        return np.concatenate([own[in_line(likeness[np.ix_(own, own)])] for own in groups])
    if len(likeness) == 1:
        return np.zeros(1, dtype=int)
    pairs, hierarchy = likeness[np.triu_indices(len(likeness), 1)], scipy.cluster.hierarchy
    tree = hierarchy.linkage(pairs.max() - pairs, "average", optimal_ordering=len(likeness) < 400)
    return hierarchy.leaves_list(tree)


def family_names(names: Sequence[str], families: Ints, likeness: Floats) -> list[str]:
    """Words that many members share and few others do, filled up with its most central members."""
    graph, parts = neighbour_graph(likeness), [_words_in(name) for name in names]
    everywhere, titles = Counter(word for own in parts for word in own), []
    for family in range(families.max() + 1):
        members = np.flatnonzero(families == family)
        within = Counter(word for c in members for word in parts[c])
        least = max(2, len(members) / 10)
        shared = [w for w, n in within.most_common() if n >= max(least, everywhere[w] / 2)]
        # A word that ends names says what a thing is. One such as "green" must be far more common.
        heads = Counter(
            word for c in members for word in _words_in(names[int(c)].split("(")[0])[-1:]
        )
        shared = [w for w in shared if heads[w] >= least or within[w] >= len(members) / 3]
        told: list[str] = []
        left = members[np.argsort(-graph[members][:, members].sum(axis=1), kind="stable")].tolist()
        for word in shared:
            # Each must speak for members that the earlier ones did not.
            if sum(word in parts[c] for c in left) >= least:
                told.append(word)
                left = [c for c in left if word not in parts[c]]
        is_short = sorted(left[: len(left) // 2 + 2], key=lambda c: len(names[c]) > 14)
        told += [names[c] for c in is_short[: max(len(left) - len(members) // 2, 0)]]
        title = ", ".join(told[:_MOST_NAMED])
        titles.append(f"{title}, {names[members[0]]}" if title in titles else title)
    return titles


def _words_in(name: str) -> list[str]:
    found = re.findall(r"[^\W\d_]{3,}", name.casefold())
    return [word for word in dict.fromkeys(found) if word not in _SMALL_WORDS]
