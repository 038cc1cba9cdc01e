"""Logs of any size in, as streams; out, a bounded set of their lines that gives the same answer."""

from kb.reducing.job import reduce_logs, reduced_if_large
from kb.reducing.phrases import Watched, WatchList

__all__ = ["WatchList", "Watched", "reduce_logs", "reduced_if_large"]
