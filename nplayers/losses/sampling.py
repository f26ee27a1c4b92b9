"""Samplers draw the K candidates that a sampled loss scores in place of all V ids."""

from dataclasses import dataclass

import numpy as np

from nplayers.contract import Floats, Ids, InputError
from nplayers.speed.shortcuts import search_sorted


@dataclass(frozen=True)
class Distinct:
    """K different ids for a whole batch, and the number of draws that it took to find them."""

    ids: Ids
    tries: int


Candidates = Ids | Distinct


def ids_of(candidates: Candidates) -> Ids:
    return candidates.ids if isinstance(candidates, Distinct) else np.asarray(candidates)


class Sampler:
    """Draws id i with probability q[i], `size` ids at a time."""

    def __init__(self, q: Floats, size: int, rng: np.random.Generator | None = None) -> None:
        if size < 1:
            raise InputError(f"a sampler needs at least 1 candidate, not {size}")
        self.q = q / q.sum()
        self.size = size
        self.rng = np.random.default_rng(rng)
        self.possible_ids = np.count_nonzero(self.q)
        # These cut the line from 0 to 1 into a stretch of length q[i] for each id.
        self.edges = np.cumsum(self.q)[:-1]

    def draw(self, *groups: int, rng: np.random.Generator | None = None) -> Ids:
        """Independent draws, so an id may come twice. Shape: (*groups, K)."""
        points = (rng or self.rng).random((*groups, self.size))
        return self.ids_at(points)

    def ids_at(self, points: Floats) -> Ids:
        """The id in whose stretch each point falls."""
        return search_sorted(self.edges, points)

    def draw_distinct(self, rng: np.random.Generator | None = None) -> Distinct:
        """Draw until K different ids have come up, as TensorFlow's samplers do."""
        if self.size > self.possible_ids:
            raise InputError(
                f"cannot draw {self.size} different candidates: "
                f"only {self.possible_ids} ids have a count"
            )
        draws: list[int] = []
        different: list[int] = []
        while len(different) < self.size:
            rounds = 2 + len(draws) // self.size  # more each time, as the last ids are slow to come
            draws += self.draw(rounds, rng=rng).ravel().tolist()
            different = list(dict.fromkeys(draws))
        ids = different[: self.size]
        return Distinct(np.array(ids, np.int64), tries=draws.index(ids[-1]) + 1)

    def log_expected_count(self, ids: Ids, tries: int | None = None) -> Floats:
        """log Q, where Q is how often each of `ids` is expected among the candidates.

        Q = K q for independent draws; 1 - (1 - q)^tries if repeats were thrown away.
        """
        q: Floats = self.q[ids]
        if tries is None or tries == self.size:
            Q: Floats = self.size * q
        else:
            Q = -np.expm1(tries * np.log1p(-q))
        return np.log(Q)


class UnigramSampler(Sampler):
    """q ∝ count^0.75, word2vec's choice: rare ids come up more often than in the data."""

    def __init__(self, counts: Ids, size: int, rng: np.random.Generator | None = None) -> None:
        super().__init__(np.asarray(counts, np.float64) ** 0.75, size, rng)


class LogUniformSampler(Sampler):
    """q[i] ∝ log((i + 2) / (i + 1)): Zipf's law, for ids that are in order of falling count."""

    def __init__(self, ids: int, size: int, rng: np.random.Generator | None = None) -> None:
        super().__init__(np.log1p(1 / np.arange(1, ids + 1)), size, rng)

    def ids_at(self, points: Floats) -> Ids:
        """Id i's stretch starts at log(i + 1) / log(V + 1), so there is no need to search."""
        V = len(self.q)
        ids: Ids = ((V + 1) ** points).astype(np.int64) - 1
        return np.minimum(ids, V - 1)
