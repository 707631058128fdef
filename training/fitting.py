"""Fits the weights to examples: worths by logistic regression, priors by a softmax."""

from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from api_server.engine.core.values import LEAD_UNIT
from api_server.engine.search.threats.evaluator import (
    MAX_PRIOR,
    PRIOR_UNIT,
    WORTH_FLOOR,
    LearntWeights,
    WeightSet,
)
from api_server.engine.search.threats.patterns import CROSSINGS, FIVE, FORK, TWO
from api_server.engine.search.threats.shapes import strongest
from training.self_play import Example

Array = NDArray[np.float64]
KINDS = len(CROSSINGS)
STRENGTHS = FORK + 1


def first_weights() -> LearntWeights:
    """Where learning starts: each better pattern is worth twice the one before."""
    worth = [sum(1 << pattern for pattern in crossing if pattern) // 2 for crossing in CROSSINGS]
    prior = [min(MAX_PRIOR, 3 * sum(crossing)) for crossing in CROSSINGS]
    start = WeightSet(my_worth=worth, their_worth=worth, my_prior=prior, their_prior=prior)
    return LearntWeights(quiet=start, threatened=start, initiative=[[0] * STRENGTHS] * STRENGTHS)


def fit(examples: list[Example]) -> LearntWeights:
    quiet = [e for e in examples if strongest(bytearray(e.theirs)) != FORK]
    threatened = [e for e in examples if strongest(bytearray(e.theirs)) == FORK]
    quiet_set, quiet_lead = _fit_set(quiet)
    threatened_set, threatened_lead = _fit_set(threatened)
    quiet_lead[:, FORK] = threatened_lead[:, FORK]
    initiative = [_whole(row, -10 * LEAD_UNIT, 10 * LEAD_UNIT) for row in quiet_lead]
    return LearntWeights(quiet=quiet_set, threatened=threatened_set, initiative=initiative)


def _fit_set(examples: list[Example]) -> tuple[WeightSet, Array]:
    my_worth, their_worth, initiative = _fit_worths(examples)
    my_prior, their_prior = _fit_priors(examples)
    weights = WeightSet(
        my_worth=_whole(my_worth, WORTH_FLOOR, WORTH_FLOOR + 255),
        their_worth=_whole(their_worth, WORTH_FLOOR, WORTH_FLOOR + 255),
        # Only crossing 0, which a taken cell has too, may be without prior.
        my_prior=[0, *_whole(my_prior[1:], 1, MAX_PRIOR)],
        their_prior=[0, *_whole(their_prior[1:], 1, MAX_PRIOR)],
    )
    return weights, initiative


def _whole(numbers: Array, lowest: int, highest: int) -> list[int]:
    return [int(number) for number in numbers.round().clip(lowest, highest)]


def _parts() -> Array:
    """A crossing's weight is made of its patterns', their pairs', and a little of its own.

    That way a rare crossing learns from the common ones that resemble it.
    """
    singles = range(TWO, FIVE)
    pairs = list(combinations_with_replacement(singles, 2))
    shared = [
        [c.count(single) for single in singles]
        + [0.5 * list(combinations(c, 2)).count(pair) for pair in pairs]
        for c in CROSSINGS
    ]
    return np.hstack([shared, 0.25 * np.eye(KINDS)[:, 1:]])


def _fit_worths(examples: list[Example]) -> tuple[Array, Array, Array]:
    counts = np.zeros((len(examples), 2 * KINDS + STRENGTHS**2), np.float32)
    for row, example in zip(counts, examples, strict=True):
        row[:KINDS] = np.bincount(np.frombuffer(example.mine, np.uint8), minlength=KINDS)
        row[KINDS:][:KINDS] = -np.bincount(np.frombuffer(example.theirs, np.uint8), minlength=KINDS)
        mine, theirs = strongest(bytearray(example.mine)), strongest(bytearray(example.theirs))
        row[2 * KINDS + mine * STRENGTHS + theirs] = 1
    points = np.array([example.points for example in examples], np.float32)

    # How far each weight is expected to stray from 0, and which ones stray together.
    spread = np.eye(counts.shape[1])
    parts = _parts()
    for side in (slice(KINDS), slice(KINDS, 2 * KINDS)):
        spread[side, side] = 0.05 * parts @ parts.T + 1e-9 * np.eye(KINDS)
    restraint = np.linalg.inv(spread)
    weights = np.zeros(counts.shape[1])
    for _ in range(7):  # Newton's method
        expected = 1 / (1 + np.exp(-counts @ weights.astype(np.float32)))
        slope = counts.T @ (expected - points) + restraint @ weights
        curvature = (counts.T * (expected * (1 - expected))) @ counts + restraint
        weights -= np.linalg.solve(curvature, slope)
    my_worth, their_worth, initiative = np.split(weights * LEAD_UNIT, [KINDS, 2 * KINDS])
    return my_worth, their_worth, initiative.reshape(STRENGTHS, STRENGTHS)


def _fit_priors(examples: list[Example]) -> tuple[Array, Array]:
    # In a lost position the search's choice says nothing.
    choices = [e for e in examples if e.points > 0 and e.best_cell in e.candidates]
    batches = [_batch(choices[start::40]) for start in range(40)]
    parts = _parts()
    weights, momentum, scale = np.zeros((3, 2, parts.shape[1]))
    steps = 1200
    for step in range(steps):  # gradient descent, by the method called Adam
        crossings, owners, is_best = batches[step % len(batches)]
        priors = weights @ parts.T
        odds = np.exp(priors[0][crossings[0]] + priors[1][crossings[1]])
        error = odds / np.bincount(owners, odds)[owners] - is_best
        slope = np.array([np.bincount(side, error, KINDS) for side in crossings]) @ parts
        slope += weights / len(batches)
        momentum += 0.1 * (slope - momentum)
        scale += 0.01 * (slope**2 - scale)
        weights -= 0.05 * (1 - step / steps) * momentum / (np.sqrt(scale) + 1e-8)
    mine, theirs = weights @ parts.T * PRIOR_UNIT
    return mine, theirs


def _batch(examples: list[Example]) -> tuple[NDArray[np.intp], NDArray[np.intp], Array]:
    """For every candidate: both sides' crossings, its example's number, and whether it was best."""
    mine = b"".join(e.candidates.translate(e.mine.ljust(256)) for e in examples)
    theirs = b"".join(e.candidates.translate(e.theirs.ljust(256)) for e in examples)
    owners = np.repeat(np.arange(len(examples)), [len(e.candidates) for e in examples])
    is_best = np.array([cell == e.best_cell for e in examples for cell in e.candidates], float)
    return np.array([list(mine), list(theirs)], np.intp), owners, is_best
