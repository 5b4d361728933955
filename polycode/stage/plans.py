"""Which solver runs on a branch, and in what order."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import islice, pairwise

from polycode.scenes.scene import Scene
from polycode.solver.alternation import alternate, move_code
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model, is_collapsed
from polycode.solver.problem import Problem, Settings
from polycode.solver.steps import Step, StepKind, StopReason

# Past this many preferences, the alternation's linear programs take longer than a second or so.
_MANY_PREFERENCES = 3000
# These need hundreds of columns, and so hundreds of linear programs, for any number of rows.
_SLOW_LEARNERS = ("stumps", "trees")
# For when the user is waiting: a finer tol would change nothing that can be seen.
VISIBLE_TOL = 2e-2
_LAST_GAIN = VISIBLE_TOL / 2


def plan(problem: Problem, model: Model, scene: Scene, edit: str) -> Iterator[Step]:
    """The steps that follow an edit. "auto" is the paper's solver unless that would mean a wait."""
    chosen, settings = scene.settings, scene.solver_settings()
    automatic = chosen.solver == "auto" and model.norm == 2
    large = len(problem.preferences) > _MANY_PREFERENCES
    if scene.source.opens_solved:
        # The user waits for the whole run, which only the simplest model finishes at once.
        simplest = (chosen.learner, chosen.distance) == ("linear", "dot")
        large = not simplest or len(problem.preferences) > _MANY_PREFERENCES / 3
    if edit == "refine":
        return descend_jointly(problem, model, settings)
    if (chosen.solver == "joint" and model.norm == 2) or (automatic and large):
        waited_for = replace(settings, tol=VISIBLE_TOL) if scene.source.opens_solved else settings
        return _jointly(problem, model, waited_for, edit)
    is_placed = edit in ("", "moved") and scene.words is not None
    if automatic and is_placed and chosen.learner in _SLOW_LEARNERS:
        return _quick_answer(problem, model, settings)
    return alternate(problem, model, settings, code_first=edit == "code")


def _jointly(problem: Problem, model: Model, settings: Settings, edit: str) -> Iterator[Step]:
    step = Step.start(problem, model)
    yield step
    if edit == "code":
        step = yield from move_code(problem, step, settings)
    step = yield from _embed_jointly(problem, step.model, settings)
    if settings.free_words(len(model.code)).any():
        yield from _next_round(descend_jointly(problem, step.model, settings))
    else:
        yield replace(step, kind=StepKind.STOPPED)


def _quick_answer(problem: Problem, model: Model, settings: Settings) -> Iterator[Step]:
    yield Step.start(problem, model)
    step = yield from _embed_jointly(problem, model, settings)
    code_first = bool(step.model.batches[1:])
    yield from _next_round(alternate(problem, step.model, settings, code_first=code_first))


def _embed_jointly(
    problem: Problem, model: Model, settings: Settings
) -> Generator[Step, None, Step]:
    """An embedding step by joint descent: the words stay exactly where they are."""
    quick = replace(settings, learn_code=False, tol=VISIBLE_TOL)
    steps = descend_jointly(problem, model, quick)
    for before, step in pairwise(steps):
        if step.kind is StepKind.STOPPED:
            break
        yield step
        if _has_all_but_settled(before, step):
            collapsed = is_collapsed(step.model, step.model.embed(problem.X))
            step = replace(
                step, joint=None, reason=StopReason.COLLAPSED if collapsed else StopReason.SETTLED
            )
            break
    step = replace(step, kind=StepKind.EMBEDDING)
    yield step
    return step


def _has_all_but_settled(before: Step, step: Step) -> bool:
    """Each smaller mu gains about a third of what the last did, so the rest is less than this."""
    if before.joint is None or step.joint is None or step.joint.mu == before.joint.mu:
        return False
    return 0 < before.objective.total - step.objective.total < _LAST_GAIN * step.objective.total


def _next_round(steps: Iterator[Step]) -> Iterator[Step]:
    return (replace(step, round=step.round + 1) for step in islice(steps, 1, None))
