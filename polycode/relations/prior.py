"""From relations to a covariance between the classes' words, and to the words of unseen classes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from polycode.arrays import Bools, Floats
from polycode.relations.class_relations import ClassRelations
from polycode.relations.sources import Description, Likes

USUAL_STRENGTH = 0.8
# More attributes than this cannot be weighted one by one from a handful of classes.
_MOST_WEIGHTED = 20
# A variance that all words share, so that nothing depends on where the origin is.
SHARED = 100.0
# A class that is like just one other must not get the very same word.
_OWN_SHARE = 0.1


@dataclass(frozen=True)
class KernelSettings:
    """`weights` are by part, and 1 if not given. `reach` is in mean squared distances."""

    strength: float = USUAL_STRENGTH
    reach: float = 2.0
    weights: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class _Source:
    """One table's coordinates for all classes, for each part that has a weight."""

    description: Description
    described: Bools
    blocks: dict[str, Floats]

    def kernel(self, settings: KernelSettings, usual: Floats) -> Floats:
        """Gaussian, with a reach by the mean squared distance under the `usual` shares."""
        points = np.hstack(
            [block * settings.weights.get(part, 1.0) ** 0.5 for part, block in self.blocks.items()],
            dtype=float,
        )
        # Tables of many classes are large, so it works in place.
        table, squares = points @ points.T, np.sum(points**2, axis=1)
        table *= -2
        table += squares
        table += squares[:, None]
        table /= -settings.reach * (usual @ table @ usual)
        return np.exp(table, out=table)


@dataclass(frozen=True, eq=False)
class CodePrior:
    """The words are drawn from a Gaussian process over the classes' descriptions.

    Only the `seen` classes set any scale, so an unseen class changes no other's word.
    """

    relations: ClassRelations
    seen: Sequence[str]
    unseen: Sequence[str] = ()

    @property
    def parts(self) -> list[str]:
        """The names of the attributes and tables that can be weighted."""
        return [part for source in self._sources for part in source.blocks]

    @cached_property
    def described(self) -> Bools:
        """Which seen classes could be placed by their descriptions, if they had no rows."""
        seen, tables = set(self.seen), self.relations.descriptions
        return np.array([any(one.describes(name, seen) for one in tables) for name in self.seen])

    def covariance(self, settings: KernelSettings) -> Floats:
        """Between the seen classes: strength K + (1 - strength) I, or I where nothing is said."""
        return self._covariance(settings, self._sources)[: len(self.seen), : len(self.seen)]

    def similarity(self) -> Floats:
        """Between the seen classes: the mean of the kernels of the tables that describe both."""
        total = np.zeros((len(self.seen),) * 2)
        counts = np.zeros(total.shape, dtype=np.uint8)
        for source in self._sources:
            both = np.outer(source.described, source.described)
            kernel = source.kernel(KernelSettings(), source.described / source.described.sum())
            np.add(total, kernel, out=total, where=both)
            counts += both
        total /= np.maximum(counts, 1)
        np.fill_diagonal(total, 1)
        return np.minimum(total, 1, out=total)

    def mixtures(self, settings: KernelSettings) -> Floats:
        """Each unseen word's conditional mean, as shares of the seen words that add up to 1.

        The row of a class that nothing links to a seen one is NaN.
        """
        n_seen, seen = len(self.seen), set(self.seen)
        mixtures = np.full((len(self.unseen), n_seen), np.nan)
        tables = [one for one in self._sources if not isinstance(one.description, Likes)]
        by_sources: dict[tuple[_Source, ...], list[int]] = {}
        for place, name in enumerate(self.unseen):
            telling = tuple(one for one in tables if one.description.describes(name, seen))
            by_sources.setdefault(telling, []).append(place)
        for sources, places in by_sources.items():
            if sources:
                joint = self._covariance(settings, sources)
                joint += SHARED
                shares = np.linalg.solve(
                    joint[:n_seen, :n_seen], joint[:n_seen, n_seen:][:, places]
                )
                mixtures[places] = shares.T + (1 - shares.sum(axis=0)[:, None]) / n_seen
        return self._with_likes(mixtures)

    def vectors(self) -> Floats:
        """The descriptions as plain vectors of mean length 1, for the seen and then the unseen."""
        n_seen = len(self.seen)
        # With so long a reach, the kernel is the descriptions' inner product.
        values, axes = np.linalg.eigh(self._covariance(KernelSettings(1.0, 1e6), self._sources))
        kept = values > 1e-5 * values.max()
        vectors = axes[:, kept] * values[kept] ** 0.5
        for place, mixture in enumerate(self.mixtures(KernelSettings()), n_seen):
            if not any(source.described[place] for source in self._sources):
                vectors[place] = np.nan_to_num(mixture) @ vectors[:n_seen]
        return vectors

    def twins(self) -> list[tuple[str, str]]:
        """Each unseen class that is described just as one seen class is, with that class."""
        pairs, n_seen = [], len(self.seen)
        for place, name in enumerate(self.unseen, n_seen):
            telling = [source for source in self._sources if source.described[place]]
            is_same = np.full(n_seen, bool(telling))
            for source in telling:
                points = source.blocks.values()
                apart = sum(np.sum((one[:n_seen] - one[place]) ** 2, axis=1) for one in points)
                is_same &= (apart < 1e-9) & source.described[:n_seen]
            if is_same.sum() == 1:
                pairs.append((name, self.seen[int(is_same.argmax())]))
        return pairs

    def _with_likes(self, mixtures: Floats) -> Floats:
        """Likes name the mixture directly. Each counts as much as all the other tables."""
        if not any(isinstance(one, Likes) for one in self.relations.descriptions):
            return mixtures
        rows = np.vstack([np.eye(len(self.seen)), mixtures])
        names = [*self.seen, *self.unseen]
        placed = {name: row for name, row in zip(names, rows, strict=True) if not np.isnan(row[0])}
        for place, name in enumerate(self.unseen):
            opinions = [placed[name]] if name in placed else []
            for likes in self.relations.descriptions:
                if isinstance(likes, Likes) and name in likes.rows:
                    shares = likes.mixture(name, placed.keys() - {name})
                    if shares:
                        mean = sum(share * placed[other] for other, share in shares.items())
                        opinions.append((1 - _OWN_SHARE) * mean + _OWN_SHARE / len(self.seen))
            if opinions:
                mixtures[place] = np.mean(opinions, axis=0)
        return mixtures

    def _covariance(self, settings: KernelSettings, sources: Sequence[_Source]) -> Floats:
        count, n_seen = len(self.seen) + len(self.unseen), len(self.seen)
        total, covered, whole = np.zeros((count, count)), np.zeros(count), 1e-300
        for source in sources:
            weight = max(settings.weights.get(part, 1.0) for part in source.blocks)
            # Shares that average over the described classes with rows.
            usual = source.described * (np.arange(count) < n_seen)
            usual = usual / usual.sum()
            kernel = source.kernel(settings, usual)
            kernel -= usual @ kernel
            kernel -= (kernel @ usual)[:, None]
            kernel *= source.described * weight / (usual @ np.diag(kernel))
            kernel *= source.described[:, None]
            total += kernel
            covered += weight * source.described
            whole += weight
        total *= (share := settings.strength / whole)
        total[np.diag_indices(count)] += 1 - share * covered
        return total

    @cached_property
    def _sources(self) -> list[_Source]:
        """Without the tables, and the columns, that tell no two seen classes apart."""
        names, seen, sources = [*self.seen, *self.unseen], set(self.seen), []
        taken: set[str] = set()
        for description in self.relations.descriptions:
            place = {name: number for number, name in enumerate(description.names)}
            is_seen = np.array([name in seen for name in place])
            if is_seen.sum() < 2:
                continue
            blocks = description.coordinates(is_seen)
            if len(blocks) > _MOST_WEIGHTED:
                blocks = {description.kind: np.hstack(list(blocks.values()))}
            rows, kept = [place.get(name, 0) for name in names], {}
            for part, block in blocks.items():
                if block[is_seen].var(axis=0).sum() > 1e-12:
                    while part in taken:
                        part += "′"
                    taken.add(part)
                    kept[part] = block[rows]
            if kept:
                described = np.array([name in place for name in names])
                sources.append(_Source(description, described, kept))
        return sources
