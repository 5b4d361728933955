"""The paper's solver: alternate the embedding step and the code step."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator
from dataclasses import replace

from polycode.solver.code_step import can_rescale, code_step, rescaled
from polycode.solver.embedding_step import embedding_step
from polycode.solver.joint import descend_jointly
from polycode.solver.model import Model, is_collapsed
from polycode.solver.pricing import Pricer
from polycode.solver.problem import Problem, Settings
from polycode.solver.steps import Step, StepKind, StopReason


def alternate(
    problem: Problem, model: Model, settings: Settings, *, code_first: bool = False
) -> Iterator[Step]:
    """Yield START, then rounds of embedding step, code step and rescaling, then STOPPED.

    `model` may come from any earlier step, with its code edited. J never rises. A run ends on
    an embedding step, so that what it says about the embedding holds for the final code.

    Where f collapses, the code step would return T = 0. A JOINT step takes its place if one helps.
    """
    step = Step.start(problem, model)
    yield step
    pricer = Pricer(problem, model.norm)
    learns_code = settings.free_words(len(model.code)).any()
    if code_first and learns_code:
        step = yield from move_code(problem, step, settings)

    last_total = math.inf
    while True:
        start = replace(step, round=step.round + 1)
        step = yield from embedding_step(problem, start, settings, pricer)
        reason, total = step.reason, step.objective.total
        if not learns_code:
            break
        if reason is StopReason.COLLAPSED:
            if step.round == settings.max_rounds or not (way := _way_out(problem, step, settings)):
                break
            yield (step := way)
            continue
        if last_total - total <= settings.tol * abs(total):
            reason = StopReason.STALLED if reason is StopReason.OPTIMAL else reason
            break
        if step.round == settings.max_rounds:
            reason = reason if reason is StopReason.COLUMN_BUDGET else StopReason.ROUND_BUDGET
            break
        last_total = total
        step = yield from move_code(problem, step, settings)
    yield Step(
        StepKind.STOPPED, step.model, step.objective, step.round, bound=step.bound, reason=reason
    )


def _way_out(problem: Problem, collapsed: Step, settings: Settings) -> Step | None:
    """The first pass of joint descent that has a lower J and tells some rows apart.

    Its smoothed slack still has a slope at f = 0, where the true slack has a corner.
    """
    if problem.free_margin or problem.code_penalty != "l2":
        return None
    start = replace(collapsed.model, norm=2)
    for step in descend_jointly(problem, start, replace(settings, early_stopping=False)):
        model = replace(step.model, norm=collapsed.model.norm)
        embedded = model.embed(problem.X)
        objective = problem.objective(model, embedded)
        is_lower = objective.total < (1 - settings.tol) * collapsed.objective.total
        if step.joint and is_lower and not is_collapsed(model, embedded):
            return replace(step, model=model, objective=objective, round=collapsed.round)
    return None


def move_code(problem: Problem, step: Step, settings: Settings) -> Generator[Step, None, Step]:
    """Yield the code step and, where it applies, the rescaling. Return the last of them."""
    model = code_step(problem, step.model, settings)
    step = Step(StepKind.CODE, model, problem.objective(model), step.round)
    yield step
    if settings.rescale and not problem.free_margin and can_rescale(model, settings):
        model = rescaled(model, problem.code_penalty, problem.precision)
        step = Step(StepKind.RESCALED, model, problem.objective(model), step.round)
        yield step
    return step
