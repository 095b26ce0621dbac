"""The two streams of training batches that `task.Part` describes."""

import numpy as np

from gogi.learn.arrays import limits_of, ranges

from .batches import Examples

_TOGETHER = 6  # uses of a word that share one encoding of its definitions
_POOL = 100_000  # uses drawn at once, among which those of a word find each other


def word_weights(examples: Examples, uses: np.ndarray) -> np.ndarray:
    """Weigh a word's uses within a part by the inverse root of their number, so that no word dominates."""
    word = examples.senses[examples.choice_limits[examples.choice[uses]]].astype(np.int64)
    _, kinds, counts = np.unique(word << 8 | examples.part[uses], return_inverse=True, return_counts=True)
    return counts[kinds] ** -0.5


def by_word(
    examples: Examples, uses: np.ndarray, steps: int, size: int, rng: np.random.Generator
) -> np.ndarray:
    """Return the uses of each step, in which those of a word come in small groups."""
    part, weights = examples.part[uses], word_weights(examples, uses)
    weights *= (np.array([each.by_word for each in examples.task.parts]) / _totals(examples, part, weights))[
        part
    ]
    drawn, groups = rng.choice(uses, steps * size + _TOGETHER, p=weights / weights.sum()), []
    for pool in np.array_split(drawn, len(drawn) // min(_POOL, len(uses)) + 1):
        pool = pool[np.argsort(examples.senses[examples.choice_limits[examples.choice[pool]]], kind="stable")]
        groups.append(rng.permutation(np.resize(pool, (-(-len(pool) // _TOGETHER), _TOGETHER))))
    return np.concatenate(groups).ravel()[: steps * size].reshape(steps, size)


def by_text(
    examples: Examples, uses: np.ndarray, steps: int, subwords: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """Return the uses of each step, whose texts have about so many subwords together."""
    if not subwords:
        return [uses[:0]] * steps
    uses = uses[np.lexsort((examples.text[uses], examples.part[uses]))]
    starts = np.flatnonzero(
        np.diff(examples.text[uses], prepend=-1) | np.diff(examples.part[uses], prepend=-1)
    )
    ends, part = np.append(starts[1:], len(uses)), examples.part[uses[starts]]
    lengths = np.diff(examples.limits)[examples.text[uses[starts]]]
    shares = np.array([each.by_text for each in examples.task.parts])[np.unique(part)].sum()
    passes = np.array([each.by_text for each in examples.task.parts]) / _totals(examples, part, lengths)
    times = passes[part] * steps * subwords / shares
    texts = rng.permutation(np.arange(len(starts)).repeat((times + rng.random(len(times))).astype(int)))
    cuts = limits_of(lengths[texts]).searchsorted(np.linspace(0, lengths[texts].sum(), steps + 1)[1:-1])
    return [uses[ranges(starts[batch], ends[batch])] for batch in np.split(texts, cuts)]


def _totals(examples: Examples, part: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.maximum(np.bincount(part, values, len(examples.task.parts)), 1e-9)
