"""Logs of any size in, as streams; out, a bounded set of their lines that gives the same answer."""

from kb.reducing.job import Brief, reduce_logs, reduced, reduced_if_large
from kb.reducing.phrases import Watched, WatchList

__all__ = ["Brief", "WatchList", "Watched", "reduce_logs", "reduced", "reduced_if_large"]
