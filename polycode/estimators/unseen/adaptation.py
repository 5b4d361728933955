"""Learning from unlabelled rows how common the unseen classes are, and where they lie."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import scipy
from scipy.special import expit, logit, logsumexp, softmax

from polycode.arrays import Bools, Floats
from polycode.codes.likeness import squared_distances

# Beside a class's rows, its description counts as this many.
ROWS_IN_A_DESCRIPTION = 3
# An answered row is sure, where the others are guesses.
_ROWS_IN_AN_ANSWER = 3
# The share that was expected counts as this many rows.
_ROWS_IN_A_PRIOR = 5
# How much the centres have to say beside the model, by how often they agree on the seen classes.
_AGREEMENTS, _SAYS = (0.8, 0.98), (0.2, 2 / 3)
# The unseen classes' share may always fall. But EM takes any surplus of doubtful rows for a sign
# of them, and would let them swallow classes that overlap, or a new speaker. So the share rises
# in full only at the second of these agreements and contrasts, and not at all below the first.
_AGREEMENTS_TO_RISE, _CONTRASTS_TO_RISE = (0.85, 0.95), (0.05, 0.25)
# If it takes more than this by wiping out seen classes, an adaptation is cut back.
_MOST_SWALLOWED = 0.05
_EVEN_ROUNDS, _FREE_ROUNDS = 6, 2


@dataclass(frozen=True, eq=False)
class Adaptation:
    """An unseen class's new lead over the mean seen class, in log odds.

    It is `kept` times its old lead, plus the row's place times its column of `slopes`, plus its
    entry of `offsets`. `votes`, (m, k), are the rows' probabilities, each judged without its own.
    If the change was cut back, they are those that it gives.
    """

    kept: float
    slopes: Floats
    offsets: Floats
    votes: Floats

    def log_odds(self, before: Floats, places: Floats, is_unseen: Bools) -> Floats:
        after = _leads(before, is_unseen)
        after[:, is_unseen] = self.kept * after[:, is_unseen] + places @ self.slopes + self.offsets
        return after


def adaptation(
    log_odds: Floats,
    places: Floats,
    centres: Floats,
    counts: Floats,
    is_unseen: Bools,
    expected_share: float,
    answers: Floats,
) -> Adaptation:
    """EM over the classes' centres and the unseen classes' joint share.

    `answers`, (m, k), is 1 where a row is known to be of a class, and -1 where it is known not to.
    """
    lengths = np.linalg.norm(places, axis=1, keepdims=True) + 1e-12
    # A wild row must not carry a centre off.
    places = (places * np.minimum(1.5 * np.median(lengths) / lengths, 1)).astype(np.float32)
    model = _leads(log_odds, is_unseen).astype(np.float32)
    sure = (_ROWS_IN_AN_ANSWER - 1) * (answers > 0)
    clouds = _Clouds(places, counts[:, None] * centres + sure.T @ places, counts + sure.sum(axis=0))
    is_ruled_out = (answers < 0) | ((answers > 0).any(axis=1, keepdims=True) & (answers <= 0))
    barred = np.where(is_ruled_out, -1e4, 0).astype(np.float32)
    nearness = clouds.scores(0 * model)[:, ~is_unseen]
    agreement = _agreement(nearness, model, is_unseen)
    say = float(np.interp(agreement, _AGREEMENTS, _SAYS))
    rise = float(np.interp(agreement, _AGREEMENTS_TO_RISE, (0, 1)))
    rise *= float(np.interp(_contrast(model, is_unseen), _CONTRASTS_TO_RISE, (0, 1)))
    sharpness = _sharpness(nearness, model[:, ~is_unseen])
    # A model of few, clean rows is less sure than it could be. Real tails are heavy, so a third.
    sharpness = max(sharpness, 1 / _variance(places, centres, model, is_unseen) / 3)

    def with_centres(votes: Floats) -> Floats:
        return (1 - say) * model + say * sharpness * _leads(clouds.scores(votes), is_unseen)

    def shifts_of(mixed: Floats, *, is_even: bool) -> Floats:
        shifts = _shifts(mixed + barred, is_unseen, expected_share, is_even=is_even)
        return np.where(shifts > 0, rise * shifts, shifts)

    # A described centre is only a guess, and scores amiss. Without rows, the model's level holds.
    lift = is_unseen * _lift(_odds(with_centres(0 * model), is_unseen), _odds(model, is_unseen))
    mixed = model
    for number in range(_EVEN_ROUNDS + _FREE_ROUNDS):
        shifts = shifts_of(mixed, is_even=number < _EVEN_ROUNDS)
        votes = softmax(mixed + barred + shifts, axis=1)
        unproven = counts / (counts + votes.sum(axis=0) - votes)
        mixed = with_centres(votes) + (lift * unproven).astype(np.float32)
    shifts = shifts_of(mixed, is_even=False)
    moved = clouds.centres(votes)
    # Leads are linear in a row's place: its slopes, and in the last line its constants.
    line = sharpness * _leads(np.vstack([moved.T, -np.sum(moved**2, axis=1) / 2]), is_unseen)
    slopes, constants = line[:-1, is_unseen], line[-1, is_unseen]

    votes = softmax(mixed + barred + shifts, axis=1)
    terms = np.array([model[:, is_unseen], places @ slopes + constants])
    rivals, start = logsumexp(model[:, ~is_unseen], axis=1), shifts[is_unseen]
    kept, say, offsets = _distilled(terms, rivals, votes[:, is_unseen], say, start)
    # Fewer rows than classes say little.
    trust = 1 / (1 + (len(centres) / len(places)) ** 2)
    offsets = offsets + say * constants
    for share in trust * np.array([1, 1 / 2, 1 / 4, 0]):
        found = Adaptation(1 + share * (kept - 1), share * say * slopes, share * offsets, votes)
        after = found.log_odds(model, places, is_unseen)
        if _swallowed(model, after, counts, is_unseen) <= _MOST_SWALLOWED:
            break
    # The votes set the reported shares and move the centres, so they are cut back too.
    return found if share == trust else replace(found, votes=softmax(after + barred, axis=1))


def _swallowed(before: Floats, after: Floats, counts: Floats, is_unseen: Bools) -> float:
    """The share of all rows that was lost by seen classes which kept under half of their due.

    A class is due its rows from before, or if that is less, as many as its training rows suggest.
    """
    had, has = (
        np.bincount(one.argmax(axis=1), minlength=len(counts))[~is_unseen]
        for one in (before, after)
    )
    due = np.minimum(had, has.sum() * counts[~is_unseen] / counts[~is_unseen].sum())
    return float(np.sum((had - has)[has < due / 2]) / len(before))


def _leads(log_odds: Floats, is_unseen: Bools) -> Floats:
    return log_odds - log_odds[:, ~is_unseen].mean(axis=1, keepdims=True)


def _odds(log_odds: Floats, is_unseen: Bools) -> Floats:
    """Of each row's being of any unseen class, as a logarithm."""
    sides = (logsumexp(log_odds[:, side], axis=1) for side in (is_unseen, ~is_unseen))
    return np.subtract(*sides, dtype=float)


def _lift(odds: Floats, wanted: Floats) -> float:
    """What to add to the first log odds, so that both expect as many rows."""
    total, reach = expit(wanted).sum(), np.abs(odds - wanted).max() + 1

    def surplus(lift: float) -> float:
        return float(expit(odds + lift).sum() - total)

    return scipy.optimize.brentq(surplus, -reach, reach, xtol=1e-3)


class _Clouds:
    """Each class's centre: the mean of its start, which stands for `counts` rows, and its votes."""

    def __init__(self, places: Floats, starts: Floats, counts: Floats) -> None:
        self._places, self._squares = places, np.sum(places**2, axis=1, keepdims=True)
        self._starts, self._counts = starts.astype(np.float32), counts.astype(np.float32)

    def centres(self, votes: Floats) -> Floats:
        return (self._starts + votes.T @ self._places) / (self._counts + votes.sum(axis=0))[:, None]

    def scores(self, votes: Floats) -> Floats:
        """By nearness, without each row's own vote, which would confirm any guess."""
        sums = self._starts + votes.T @ self._places
        counts = self._counts + votes.sum(axis=0) - votes
        along, own = self._places @ sums.T, votes * self._squares
        squares = np.sum(sums**2, axis=1) - votes * (2 * along - own)
        return (along - own) / counts - squares / counts**2 / 2


def _agreement(nearness: Floats, log_odds: Floats, is_unseen: Bools) -> float:
    """Low, if the classes are no round clouds, or have moved as they do for new speakers."""
    votes = softmax(log_odds, axis=1)[:, ~is_unseen]
    agrees, weights = nearness.argmax(axis=1) == votes.argmax(axis=1), votes.sum(axis=1) ** 2
    return float(np.average(agrees, weights=weights + 1e-12))


def _contrast(log_odds: Floats, is_unseen: Bools) -> float:
    """0 if all rows are as likely to be of an unseen class, and 1 if each row's case is clear."""
    chances = expit(_odds(log_odds, is_unseen))
    return float(chances.var() / (chances.mean() * (1 - chances.mean()) + 1e-12))


def _sharpness(scores: Floats, log_odds: Floats) -> float:
    """The factor with which the scores come nearest to those log odds, by Newton's method."""
    scores = scores - scores.mean(axis=1, keepdims=True)
    wanted, factor = np.sum(softmax(log_odds, axis=1) * scores), 3 / (float(scores.std()) + 1e-9)
    for _ in range(12):
        shares = softmax(factor * scores, axis=1)
        means = np.sum(shares * scores, axis=1)
        variance = np.sum(shares * scores**2) - means @ means + 1e-12
        factor *= float(np.clip(1 + (wanted - means.sum()) / variance / factor, 0.5, 2))
    return factor


def _variance(places: Floats, centres: Floats, log_odds: Floats, is_unseen: Bools) -> float:
    """Of the seen classes' rows about their centres, towards the nearest other centre."""
    votes, centres = softmax(log_odds, axis=1)[:, ~is_unseen], centres[~is_unseen]
    gaps = squared_distances(centres, centres) + np.diag(np.full(len(centres), np.inf))
    ways = centres[gaps.argmin(axis=1)] - centres
    ways /= np.linalg.norm(ways, axis=1, keepdims=True) + 1e-12
    best = votes.argmax(axis=1)
    along = np.sum((places - centres[best]) * ways[best], axis=1)
    return float(np.average(along**2, weights=votes.max(axis=1) ** 2 + 1e-12)) + 1e-4


def _shifts(log_odds: Floats, is_unseen: Bools, expected: float, *, is_even: bool) -> Floats:
    """What to add for the unseen classes' true share (Saerens, Latinne and Decaestecker 2002).

    If `is_even`, they are also made to draw alike. That gives a badly described class its start.
    """
    odds = _odds(log_odds, is_unseen) - logit(expected)

    def surplus(level: float) -> float:
        found = expit(odds + level).sum() + _ROWS_IN_A_PRIOR * expected
        return float(found / (len(odds) + _ROWS_IN_A_PRIOR) - expit(level))

    shift = scipy.optimize.brentq(surplus, -60, 60, xtol=1e-3) - logit(expected)
    shifts = (shift * is_unseen).astype(np.float32)
    for _ in range(3 * is_even):
        drawn = softmax(log_odds + shifts, axis=1).sum(axis=0) + 1
        shifts -= is_unseen * np.log(drawn / drawn[is_unseen].mean())
    return shifts


def _distilled(
    terms: Floats, rivals: Floats, votes: Floats, say: float, start: Floats
) -> tuple[float, float, Floats]:
    """The two terms' factors, and offsets, that give the unseen classes these `votes`.

    The seen classes, whose log odds add up to `rivals`, stay as the model had them. So adapting
    cannot spoil the choice among them.
    """
    scale, usual = float(terms.std()) + 1e-9, np.array([1 - say, say])
    terms = terms.astype(float) / scale

    def loss(values: Floats) -> tuple[float, Floats]:
        factors, offsets = values[:2], values[2:]
        leads = np.tensordot(factors, terms, 1) + offsets
        totals = np.logaddexp(logsumexp(leads, axis=1), rivals)
        errors = np.exp(leads - totals[:, None]) - votes
        # With few votes, stay near what gave them.
        strays = np.r_[3 * (factors / scale - usual), offsets - offsets.mean()]
        slopes = np.r_[np.tensordot(terms, errors, 2), errors.sum(axis=0)]
        slopes += strays * np.r_[3 / scale, 3 / scale, np.ones(len(offsets))]
        return float(totals.sum() - np.sum(votes * leads) + strays @ strays / 2), slopes

    bounds = [(0, None)] * 2 + [(None, None)] * len(start)
    found = scipy.optimize.minimize(loss, np.r_[usual * scale, start], jac=True, bounds=bounds).x
    return found[0] / scale, found[1] / scale, found[2:]
