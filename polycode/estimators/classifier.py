"""PolycodeClassifier."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone

from polycode.arrays import Floats, Seed, generator
from polycode.checks import require_positive
from polycode.estimators.centres import centre_models, class_means
from polycode.estimators.hiding import HidingTrial, TestedRows, hiding_trials
from polycode.estimators.holdout import calibrated_fit, uncalibrated_fit
from polycode.estimators.one_run import OneRun
from polycode.estimators.relating import RelatingClassifier
from polycode.estimators.relations_report import RelationsReport, report_of
from polycode.estimators.rows import code_in_order
from polycode.estimators.samples import LabelledSample
from polycode.estimators.threads import one_thread
from polycode.estimators.watching import is_watched, warn, watching
from polycode.relations.class_relations import ClassRelations
from polycode.relations.evidence import verdict
from polycode.relations.prior import USUAL_STRENGTH, CodePrior, KernelSettings
from polycode.solver.problem import Settings
from polycode.solver.steps import StopReason

_MOST_TRIALS = 5


class PolycodeClassifier(OneRun, RelatingClassifier):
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
    learner : str, learner or classifier, default="trees"
        "stumps", "trees", "linear", "rbf", "ridges"; one of these with settings, such as
        `polycode.learners.RBF(width=0.4)`; or a scikit-learn classifier with `sample_weight`.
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
        J high. "auto" does so for "trees", where a lower J predicts worse.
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
    relation_strength : float in [0, 1), default=0.8
        How firmly the relations are held: S = strength K + (1 - strength) I, for their kernel K.
    unseen_offset : float or "auto", default="auto"
        It is added to the scores of classes with no rows. "auto" takes up to five more fits, in
        which seen classes are hidden in turn.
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

    def __init__(
        self,
        C: float = 1.0,
        *,
        nu: float | None = None,
        code_length: int | None = None,
        code: str | ArrayLike = "data",
        learn_code: bool = True,
        learner: Any = "trees",
        solver: str = "auto",
        norm: float = 2,
        distance: str = "dot",
        metric: ArrayLike | None = None,
        code_penalty: str = "l2",
        tol: float = 1e-3,
        rescale: bool = True,
        max_columns: int = 2000,
        max_rounds: int = 20,
        early_stopping: bool | str = "auto",
        max_time: float | None = None,
        verbose: bool = False,
        class_weight: dict[Any, float] | str | None = None,
        random_state: Seed = None,
        class_relations: ClassRelations | None = None,
        relation_strength: float = USUAL_STRENGTH,
        unseen_offset: float | str = "auto",
        validation_fraction: float | None = 0.2,
    ) -> None:
        self.C = C
        self.nu = nu
        self.code_length = code_length
        self.code = code
        self.learn_code = learn_code
        self.learner = learner
        self.solver = solver
        self.norm = norm
        self.distance = distance
        self.metric = metric
        self.code_penalty = code_penalty
        self.tol = tol
        self.rescale = rescale
        self.max_columns = max_columns
        self.max_rounds = max_rounds
        self.early_stopping = early_stopping
        self.max_time = max_time
        self.verbose = verbose
        self.class_weight = class_weight
        self.random_state = random_state
        self.class_relations = class_relations
        self.relation_strength = relation_strength
        self.unseen_offset = unseen_offset
        self.validation_fraction = validation_fraction

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the code words and the embedding.

        Parameters
        ----------
        X : array of shape (m, n_features)
            The rows.
        y : array of shape (m,)
            Each row's class.
        sample_weight : array of shape (m,), optional
            A weight of n counts a row n times.
        """
        began = time.monotonic()
        sample = self._training_rows(X, y, sample_weight, self.class_weight)
        kernel, prior = self._checked_kernel(), self._prior()
        if prior:
            sample = replace(sample, covariance=prior.covariance(kernel))
        fraction, run = self._checked_fraction(), self._run(sample, self._checked_nu(), began)
        fit = (fraction and calibrated_fit(run, sample, fraction)) or uncalibrated_fit(run, sample)
        # The model is set last, so that a second Ctrl-C leaves a whole one or none.
        self.temperature_ = fit.temperature
        self.centres_ = class_means(fit.trace[-1].model.embed, sample)
        self._keep(fit.trace)
        if prior:
            report = self._report(sample, prior, kernel, fit.settings)
            offset = report.offset if self.unseen_offset == "auto" else float(self.unseen_offset)
            self._relate(prior, kernel, report, offset)
        return self

    def _checked_fraction(self) -> float | None:
        if (fraction := self.validation_fraction) is not None:
            require_positive("validation_fraction", fraction)
            if fraction > 0.5:
                raise ValueError(f"validation_fraction is at most 0.5; got {fraction!r}.")
        return fraction

    def _checked_kernel(self) -> KernelSettings:
        strength, offset = self.relation_strength, self.unseen_offset
        if not (isinstance(strength, Real) and 0 <= float(strength) < 1):
            raise ValueError(f"relation_strength must be at least 0 and below 1; got {strength!r}.")
        if offset != "auto" and not (isinstance(offset, Real) and math.isfinite(offset)):
            raise ValueError(f"unseen_offset must be 'auto' or a finite number; got {offset!r}.")
        if self.class_relations is not None and self.code_penalty == "l1":
            raise ValueError(
                "class_relations replace the l2 penalty, so they need code_penalty='l2'."
            )
        # With no strength at all, every unseen class would get the same word.
        return KernelSettings(max(strength, 1e-9))

    def _report(
        self, sample: LabelledSample, prior: CodePrior, kernel: KernelSettings, settings: Settings
    ) -> RelationsReport:
        rng = generator(self.random_state)
        with one_thread():
            found = verdict(prior, centre_models(sample, int(rng.integers(2**31)))[1])
        if not prior.unseen or self.unseen_offset != "auto":
            return RelationsReport(found)
        trials, scores = hiding_trials(sample, prior, _MOST_TRIALS, rng), []
        try:
            for trial in trials:
                is_interrupted = self.stop_reason_ is StopReason.INTERRUPTED
                if is_interrupted or time.monotonic() > settings.deadline:
                    break
                scores.append(self._trial_scores(trial.under(kernel), settings))
        except KeyboardInterrupt:
            if is_watched():
                raise
        if len(scores) < len(trials):
            warn(f"Only {len(scores)} of the {len(trials)} trials that set the offset were run.")
        trials = trials[: len(scores)]
        trade = TestedRows.of_trials(trials).trade(np.vstack(scores)) if trials else None
        return report_of(found, trials, trade)

    def _trial_scores(self, trial: HidingTrial, settings: Settings) -> Floats:
        code = code_in_order(self.code, self.classes_)
        code = code if isinstance(code, str) else np.asarray(code)[~trial.hidden]
        stand_in = clone(self).set_params(code=code, verbose=False)
        stand_in.classes_ = self.classes_[~trial.hidden]
        # Its warnings would be about a model that the user never gets.
        with watching():
            run = replace(stand_in._run(trial.training, self.nu), settings=settings)
            return trial.scores(run.trace(run.steps(trial.training))[-1].model)

    @property
    def margin_(self) -> float:
        return 1.0 if self.nu is None else self.trace_[-1].objective.margin

    def _checked_nu(self) -> float | None:
        if self.nu is not None:
            require_positive("nu", self.nu)
            if self.nu > 1:
                raise ValueError(f"nu is a share of the rows, so it is at most 1; got {self.nu!r}.")
            if (self.distance, self.code_penalty) != ("dot", "l2"):
                raise ValueError("The nu form needs distance='dot' and code_penalty='l2'.")
        return self.nu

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
