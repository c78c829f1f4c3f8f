"""Turns scores into standings, exactly and fast.

>>> import tiebreak
>>> marks = [{"name": "Ada", "a": 0.1, "b": 0.2}, {"name": "Bo", "a": 0.3, "b": 0.0}]
>>> tiebreak.ranks(marks, by="a + b")
[1, 1]
"""

from ._faults import TiebreakWarning
from ._native import VERSION as __version__
from ._native import DataError, RulesError
from ._problems import fame, trampoline, virtue
from ._rank import rank, ranks, with_rank
from ._standings import Standings

__all__ = [
    "DataError",
    "RulesError",
    "Standings",
    "TiebreakWarning",
    "__version__",
    "fame",
    "rank",
    "ranks",
    "trampoline",
    "virtue",
    "with_rank",
]
