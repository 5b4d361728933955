"""Lets scikit-learn's searches reach a weak learner's own settings, as in `learner__width`."""

from __future__ import annotations

from dataclasses import fields, is_dataclass, replace
from typing import Any, Self

from polycode.learners import LEARNERS

_PREFIX = "learner__"


class LearnerSettings:
    """A mixin. The built-in learners cannot change, so a new one takes the old one's place."""

    learner: Any

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, by name.

        Parameters
        ----------
        deep : bool, default=True
            Whether to add those of a learner that is given as an object.
        """
        settings = super().get_params(deep)  # type: ignore[misc]
        if deep and _is_built_in(self.learner):
            names = (field.name for field in fields(self.learner))
            settings |= {_PREFIX + name: getattr(self.learner, name) for name in names}
        return settings

    def set_params(self, **params: Any) -> Self:
        """Change some settings.

        Parameters
        ----------
        **params : dict
            A name such as `learner__width` works even if the learner is given as "rbf".
        """
        given = params.get("learner", self.learner)
        learner: Any = LEARNERS.get(given, given) if isinstance(given, str) else given
        nested = [name for name in params if name.startswith(_PREFIX)]
        if nested and isinstance(learner, str):
            raise ValueError(f"To set {nested[0]}, name a learner in place of {learner!r}.")
        if nested and _is_built_in(learner):
            own = {name.removeprefix(_PREFIX): params.pop(name) for name in nested}
            known = [field.name for field in fields(learner)]
            if unknown := sorted(own.keys() - known):
                raise ValueError(
                    f"The learner {type(learner).__name__} has no setting {unknown[0]!r}. Its "
                    f"settings are {known}."
                )
            params["learner"] = replace(learner, **own)
        return super().set_params(**params)  # type: ignore[misc]


def _is_built_in(learner: Any) -> bool:
    is_instance = is_dataclass(learner) and not isinstance(learner, type)
    return is_instance and not hasattr(learner, "set_params")
