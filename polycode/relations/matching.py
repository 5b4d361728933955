"""Which described classes have no rows, and whether each can be told from the others."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from polycode.checks import listed
from polycode.names import folded, lookalikes, nearly, quoted
from polycode.relations.class_relations import ClassRelations
from polycode.relations.prior import CodePrior, KernelSettings
from polycode.relations.sources import Likes


def matched_prior(relations: object, seen: Sequence[str]) -> tuple[CodePrior, list[str]]:
    """The prior, and doubts to tell the user. Raises ValueError for what cannot be meant."""
    if not isinstance(relations, ClassRelations):
        raise ValueError(
            "class_relations must be a ClassRelations, such as "
            f"ClassRelations.from_attributes(table); got a {type(relations).__name__}."
        )
    if len(set(seen)) < len(seen):
        twice = map(quoted, {name: None for name in seen if seen.count(name) > 1})
        raise ValueError(f"More than one class of the data is called {listed(twice)}.")
    mentioned = dict.fromkeys(name for one in relations.descriptions for name in one.names)
    unseen = [name for name in relations.classes if name not in seen]
    doubts = _slips(relations, seen, unseen)
    if not mentioned.keys() & seen:
        raise ValueError(
            f"The relations name none of the data's classes. They have "
            f"{listed(map(quoted, mentioned))}, and the data have {listed(map(quoted, seen))}."
        )
    for likes in relations.descriptions:
        for name in likes.columns if isinstance(likes, Likes) else ():
            if name not in seen and name not in unseen:
                meant = nearly(name, [*seen, *unseen])
                raise ValueError(
                    f"A class is said to be like {quoted(name)}, which has neither rows "
                    "nor a description." + (f" Did you mean {quoted(meant)}?" if meant else "")
                )
    prior = CodePrior(relations, seen, unseen)
    return prior, doubts + _twins(prior)


def _slips(relations: ClassRelations, seen: Sequence[str], unseen: Sequence[str]) -> list[str]:
    """A name that one table has, where it lacks a nearly equal one that is known elsewhere."""
    # Where the data's own classes differ only by case or the like, so may a new one.
    is_case_meant = bool(lookalikes(seen))
    doubts = {}
    for table in relations.descriptions:
        named = set(table.names)
        lacking = [name for name in (*seen, *unseen) if name not in named]
        for name in (name for name in unseen if name in named and lacking):
            if (other := nearly(name, lacking)) is None:
                continue
            ours, theirs = map(quoted, [name, other])
            where = "the data have" if other in seen else "another table has"
            told = f"The relations have {ours}, and {where} {theirs}."
            if folded(name) == folded(other) and not is_case_meant:
                raise ValueError(f"{told} Names must match exactly, so please correct one of them.")
            doubts[frozenset((name, other))] = (
                f"{told} They were taken for two classes. If they are one, correct the name."
            )
    return list(doubts.values())


def _twins(prior: CodePrior) -> list[str]:
    mixtures, names = prior.mixtures(KernelSettings()), np.array(prior.unseen)
    if (lost := np.isnan(mixtures[:, 0])).any():
        raise ValueError(
            f"Nothing relates {listed(map(quoted, names[lost]))} to the classes that have rows. "
            "A class with no rows needs an attribute, a group or a likeness in common with some."
        )
    groups: dict[bytes, list[str]] = {}
    for name, mixture in zip(prior.unseen, mixtures.round(7) + 0.0, strict=True):
        groups.setdefault(mixture.tobytes(), []).append(name)
    if alike := [listed(map(quoted, group)) for group in groups.values() if len(group) > 1]:
        others = f" Nor can {'; or '.join(alike[1:4])}." if alike[1:] else ""
        raise ValueError(
            f"{alike[0]} have no rows, and relate to the other classes in just the same way, so "
            f"they cannot be told apart.{others} Describe a difference that also occurs among the "
            "classes with rows, or keep only one."
        )
    return [
        f"{ours} has no rows and is described just as {theirs} is, so it can only take rows from "
        "that class. Describe how they differ."
        for ours, theirs in (map(quoted, pair) for pair in prior.twins())
    ]
