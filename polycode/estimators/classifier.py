"""The classifiers: one that fits the settings it is given, and one that needs none."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

from numpy.typing import ArrayLike, NDArray

from polycode.arrays import Matrix, Seed, generator
from polycode.estimators.base import CodeClassifier, SingleFit
from polycode.estimators.fitting.calibration import calibrated_fit
from polycode.estimators.fitting.tuning import Family, tuned_blend
from polycode.estimators.inputs.params import begin_fit, plan_of, usual_learner
from polycode.estimators.inputs.rows import labelled_set
from polycode.estimators.runtime.budget import Budget
from polycode.estimators.runtime.memory import require_memory
from polycode.estimators.unseen.classes import add_described_classes, code_prior
from polycode.estimators.unseen.new_rows import describe_classes
from polycode.estimators.unseen.trials import kernel_and_verdict, report_of, try_plan
from polycode.estimators.unseen.tuning import TRIAL_FAMILIES, related_blend
from polycode.estimators.unseen.words import WordRule, spread_of
from polycode.relations.class_relations import ClassRelations
from polycode.solver.steps import StopReason


@dataclass(eq=False, repr=False, kw_only=True)
class PolycodeClassifier(CodeClassifier, SingleFit):
    """A multi-class classifier that learns the classes' code words and the embedding f.

    It minimises J = sum_j alpha_j + sum_c ||t_c||^2 + C sum_i xi_i, where
    f(x) = sum_j alpha_j u_j h_j(x), and xi_i is how far row i's own score falls short of
    beating every other class's by 1 (Rätsch, Smola and Mika, NIPS 2002).

    Parameters
    ----------
    C : float, default=1.0
        The price of a unit of slack. Larger values fit the training rows more closely.
    nu : float in (0, 1], optional
        Use the nu form in place of C: maximise the margin r less sum_i xi_i / (nu m), with
        sum alpha <= 1 and ||T||^2 <= k. If r > 0, at most a share nu of the rows fall short of r.
        It needs dot scores and the alternation. Too small a nu leaves no model.
    code_length : int, optional
        The dimension l of code space. By default the code's own: for "data", k - 1 up to 64.
    code : str or array of shape (n_classes, code_length), default="data"
        The starting code: "data", "map", "identity", a kind of `design_code`, or words, in the
        order of `classes_` or in a table indexed by class. "map" gives similar classes close
        words, and suits a short code with Euclidean scores. Its usual length is 2.
    learn_code : bool, default=True
        If False, the code stays as it starts.
    learner : str, learner or classifier, default="auto"
        "stumps", "trees", "linear", "rbf", "ridges"; one of these with settings, such as
        `polycode.learners.RBF(width=0.4)`; or a scikit-learn classifier with `sample_weight`.
        "auto" is "trees", or "linear" for a large sparse matrix, which only that keeps sparse.
    solver : {"auto", "joint", "alternating"}, default="auto"
        "alternating" is the paper's solver. "joint" moves code and embedding together, is much
        faster, and needs norm=2. "auto" takes it where it applies.
    norm : {1, 2, math.inf}, default=2
        The q in ||u_j||_q = 1.
    distance : {"dot", "euclidean", "mahalanobis"}, default="dot"
        The score of class c: t_c . f(x), or -||t_c - f(x)||^2, or -(t_c - f(x))' M (t_c - f(x)).
    metric : array of shape (code_length, code_length), optional
        The matrix M of Mahalanobis scores: symmetric and positive semidefinite.
    code_penalty : {"l2", "l1"}, default="l2"
        "l1" puts the sum of the code's magnitudes in J, which makes it sparse. It needs the
        alternation.
    tol : float, default=1e-3
        The alternation adds columns while an edge exceeds 1 + tol, and goes on while a round
        lowers J by more than this share. Joint descent lowers its smoothing to tol.
    rescale : bool, default=True
        Trade the size of the code against that of f after each code step (dot scores only).
    max_columns : int, default=2000
        The budget of columns: added in one embedding step, or in use in joint descent (where
        the leaves of trees do not count).
    max_rounds : int, default=20
        The alternation's budget of embedding steps.
    early_stopping : bool or "auto", default="auto"
        Stop joint descent at its coarsest smoothing. That is quick and predicts well, but leaves
        J high. "auto" does so for trees and on sparse rows, where a lower J predicts worse.
    max_time : float, optional
        Seconds after which the fit ends with the model that it has. The alternation first ends
        the step under way. Ctrl-C also leaves a model.
    verbose : bool, default=False
        Report each step on standard error.
    class_weight : dict or "balanced", optional
        Multiplies C for the rows of each class.
    random_state : int, Generator or RandomState, optional
        The same seed gives the same model.
    class_relations : ClassRelations, optional
        What is known about the classes. It gives a covariance S between their words, and
        tr(T' S^-1 T) replaces sum_c ||t_c||^2 in J. Described classes need no rows. A `code` that
        is an array has words only for the classes with rows.
    relation_strength : float in [0, 1) or "auto", default="auto"
        How firmly the relations are held: S = strength K + (1 - strength) I, for their kernel K.
        "auto" goes by how well they predict each class's centre from the others'.
    unseen_offset : float or "auto", default="auto"
        It is added to the scores of classes with no rows. "auto" makes each as common as any
        other class. That takes up to five more fits, in which seen classes are hidden in turn.
    validation_fraction : float in (0, 0.5] or None, default=0.2
        A trial fit holds out about this share of the rows, and at most 5,000. They calibrate
        `predict_proba`, and stop trees that only fit noise. All rows are then fitted, so this
        nearly doubles the time. With None, the probabilities can be far too sure.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    code_book_ : ndarray of shape (n_classes, code_length)
    alpha_ : ndarray of shape (n_hypotheses,)
    objective_ : float
        The true J of the fitted model.
    margin_ : float
        The margin that rows are held to: 1, or the r of the nu form.
    trace_ : tuple of Step
        Every step of the fit, with its `kind`, `model` and `objective`, and without duals.
    stop_reason_ : StopReason
        A string, with an `explanation`.
    temperature_ : float
        Divides the scores in `predict_proba`.
    unseen_classes_, relations_report_, unseen_offset_
        As in `PolycodeClassifierCV`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = PolycodeClassifier(learner="linear", random_state=0).fit(X, y)
    >>> model.code_book_.shape, model.transform(X).shape
    ((3, 2), (150, 2))
    >>> model.predict(X[[0, 50, 100]])
    array([0, 1, 2])
    """

    nu: float | None = None
    class_weight: dict[Any, float] | str | None = None
    class_relations: ClassRelations | None = None
    relation_strength: float | str = "auto"
    unseen_offset: float | str = "auto"
    validation_fraction: float | None = 0.2

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Learn the code words and the embedding.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array of shape (m,)
            Each row's class.
        sample_weight : array of shape (m,), optional
            Whole numbers count as copies of a row. Of other weights, only the ratios matter.
        groups : array of shape (m,), optional
            Rows with the same value, such as one patient's, are held out together. So are copies of
            a row, and without groups, runs of alike rows. `range(m)` says that there are no runs.
        """
        deadline = begin_fit(self)
        data = labelled_set(self, X, y, sample_weight, groups)  # It also sets `classes_`.
        plan = plan_of(self, deadline, learner=usual_learner(self.learner, data.X))
        require_memory(plan.memory_needs(data))
        if prior := code_prior(self.class_relations, self.classes_):
            rng = generator(self.random_state)
            kernel, found = kernel_and_verdict(data, prior, self.relation_strength, rng)
            data = replace(data, covariance=prior.covariance(kernel))

        # This runs the plan's solver, through `solve`: first in trials, and then on all rows.
        fit = calibrated_fit(data, plan, self.validation_fraction)
        self.temperature_ = fit.temperature
        describe_classes(self, data, fit.trace[-1].model, fit.held)
        self._keep(fit.trace)

        if prior:
            # Trials in which seen classes are hidden choose the offset. Ctrl-C leaves them no time.
            is_auto, trial_plan = self.unseen_offset == "auto", fit.plan
            if self.stop_reason_ is StopReason.INTERRUPTED:
                trial_plan = trial_plan.with_settings(deadline=-math.inf)
            is_tried = is_auto and prior.unseen
            outcome = try_plan(data, trial_plan, prior, kernel, rng) if is_tried else None
            rule = WordRule(offset=0 if is_auto else float(self.unseen_offset))
            if outcome:
                unit = spread_of(self.model_.scores_at(self.centres_)) / outcome.scale
                rule = outcome.rule.for_scores(unit)
            add_described_classes(self, prior, kernel, report_of(found, outcome), rule)
        return self

    @property
    def margin_(self) -> float:
        return 1.0 if self.nu is None else self.trace_[-1].objective.margin

    def staged_predict(self, X: ArrayLike) -> Iterator[NDArray[Any]]:
        """Yield the predictions of each step in `trace_`. The last are those of `predict`.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        """
        rows = self._new_rows(X)
        for step in self.trace_:
            yield self.classes_[step.model.scores(rows).argmax(axis=1)]


@dataclass(eq=False, repr=False)
class PolycodeClassifierCV(CodeClassifier):
    """A classifier with no settings to tune.

    Its scores are s(x) = sum_f w_f s_f(x) over four learner families f: trees, ridges, RBF and
    linear. Three-fold cross-validation on the training rows chooses each family's C, along a
    warm path, and then the weights w_f with the least log loss, so that softmax(s) is calibrated.
    The families are fitted again to all rows and merged into one model with one code book. On a
    large sparse matrix there is only the linear family, and its number of passes is chosen.

    With `class_relations`, seen classes are hidden in turn to choose how firmly the relations are
    held. If some described classes have no rows, those trials also choose the families, which then
    include two of nearest centres, and the offset that is added to those classes' scores.

    Parameters
    ----------
    random_state : int, Generator or RandomState, optional
        The same seed gives the same model, for any `n_jobs`.
    n_jobs : int, optional
        The number of fits to run at once, through joblib. -1 uses every core.
    class_weight : dict or "balanced", optional
        Multiplies the weight of the rows of each class.
    class_relations : ClassRelations, optional
        What is known about the classes. Described classes need no rows.
    max_time : float, optional
        Seconds after which the fits that have ended are blended. Ctrl-C does the same.
    verbose : bool, default=False
        Report each fit on standard error.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    unseen_classes_ : ndarray
        Those of `classes_` that have a description and no rows.
    relations_report_ : RelationsReport
        With relations: their `verdict`, the `unseen_recall` to expect, and the `seen_recall`
        beside `seen_recall_alone`. Printing it gives a few sentences.
    kernel_, unseen_offset_
        With relations: the chosen `strength` and attributes' `weights`, and the chosen offset.
    code_book_ : ndarray of shape (n_classes, code_length)
        The length is n_classes - 1, and at most 256.
    alpha_ : ndarray of shape (n_hypotheses,)
    families_ : dict
        For each family: the chosen "C", its "weight" in the blend (the weights add up to 1), and
        its cross-validated "log_loss" alone.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = PolycodeClassifierCV(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 101]]), model.code_book_.shape
    (array([0, 1, 2]), (3, 2))
    """

    random_state: Seed = None
    n_jobs: int | None = None
    _: KW_ONLY
    class_weight: dict[Any, float] | str | None = None
    class_relations: ClassRelations | None = None
    max_time: float | None = None
    verbose: bool = False

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Tune the learner families, and blend them.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array of shape (m,)
            Each row's class.
        sample_weight : array of shape (m,), optional
            Only the ratios of weights matter. Whole numbers count as copies of a row. To stress a
            class, use `class_weight`.
        groups : array of shape (m,), optional
            As in `PolycodeClassifier.fit`.
        """
        fit_blend(self, X, y, sample_weight, groups, TRIAL_FAMILIES)
        return self

    def _keeps_sparse(self, X: Matrix) -> bool:
        """The families that reach classes with no rows need dense features."""
        is_open = self.class_relations is None or hasattr(self, "model_")
        return is_open and super()._keeps_sparse(X)


def fit_blend(
    estimator: PolycodeClassifierCV,
    X: ArrayLike,
    y: ArrayLike,
    sample_weight: ArrayLike | None,
    groups: ArrayLike | None,
    trial_families: dict[str, Family],
) -> None:
    """With no `trial_families`, unseen classes get a quick model of nearest centres alone."""
    begin_fit(estimator)
    seed = estimator.random_state
    budget = Budget(estimator.n_jobs, estimator.max_time, estimator.verbose)
    data = labelled_set(estimator, X, y, sample_weight, groups)
    prior = code_prior(estimator.class_relations, estimator.classes_)
    related = prior and related_blend(data, prior, seed, budget, trial_families)
    blend = related or tuned_blend(data, seed, budget)
    estimator.families_, estimator.temperature_ = blend.families, 1.0
    describe_classes(estimator, data, blend.model, blend.held)
    estimator.model_ = blend.model
    if prior and related:
        add_described_classes(estimator, prior, related.kernel, related.report, related.rule)
    budget.warn_if_spent()
