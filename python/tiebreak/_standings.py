"""`Standings`."""

from __future__ import annotations

import os
from datetime import timedelta
from fractions import Fraction
from typing import IO, TYPE_CHECKING, Any, cast

from . import _display, _exports, _files
from ._faults import warn_of
from ._job import Job
from ._native import Ranking
from ._origins import Column, columns_of
from ._pandas import PandasFrame
from ._polars import PolarsFrame
from ._tables import OwnFrame

if TYPE_CHECKING:
    from pandas import DataFrame as _PandasFrame
    from polars import DataFrame as _PolarsFrame
    from pyarrow import Table as _ArrowTable


class Standings:
    """What `rank` gives. Any library that takes an Arrow stream takes it as a table."""

    def __init__(self, job: Job, ranking: Ranking, needed: list[int] | None) -> None:
        self._job, self._ranking = job, ranking
        self._needed = needed
        """The columns of the one frame that the ranking was given, unless that was all of them."""
        self.notes: list[str] = [words for _, _, words, _ in ranking.notes()]
        """What was skipped, and what looks wrong."""

    @property
    def totals(self) -> dict[str, float | timedelta]:
        """The sums that `total=` asked for."""
        return {
            name: timedelta(seconds=float(Fraction(total)))
            if is_time
            else float(Fraction(total))
            for name, total, is_time in self._ranking.totals()
        }

    def _whole(self) -> Ranking:
        """The ranking with every column of the input, for what cannot take those from the frame."""
        if self._needed is not None:
            self._ranking, self._needed = self._job.run_whole(Ranking), None
            # A check may find a label far down a column whose ends showed none.
            notes = self._ranking.notes()
            warn_of([it for it in notes if it[2] not in self.notes], of_checks=True)
            self.notes = [words for _, _, words, _ in notes]
        return self._ranking

    def _printed(self) -> Ranking:
        """A ranking that has every column of the standings."""
        return self._whole() if self._job.rules.prints_all_columns() else self._ranking

    def _for_frame(self, kind: type[OwnFrame]) -> tuple[Job, Ranking, list[Column]]:
        is_own = isinstance(self._job.tables[0], kind)
        ranking = self._ranking if is_own else self._printed()
        return self._job, ranking, columns_of(self._job, ranking, self._needed)

    def __getstate__(self) -> tuple[Job, list[int] | None, list[str]]:
        return self._job, self._needed, self.notes

    def __setstate__(self, state: tuple[Job, list[int] | None, list[str]]) -> None:
        self._job, needed, self.notes = state
        self._ranking, self._needed = (
            (self._job.run_whole(Ranking), None)
            if needed is None
            else self._job.run(Ranking)
        )

    def __len__(self) -> int:
        return len(self._ranking)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        ranking = self._printed()
        return ranking.frame(range(len(ranking.names()))).__arrow_c_stream__()

    def __repr__(self) -> str:
        return _display.as_text(self._printed())

    def _repr_html_(self) -> str:
        return _display.as_html(self._printed(), self.notes)

    def to_polars(self) -> _PolarsFrame:
        """The standings as a Polars frame."""
        return cast("_PolarsFrame", _exports.to_polars(*self._for_frame(PolarsFrame)))

    def to_arrow(self) -> _ArrowTable:
        """The standings as a PyArrow table."""
        import pyarrow

        return pyarrow.table(self)

    def to_pandas(self) -> _PandasFrame:
        """The standings as a pandas frame, in which each row has the index that it had. This needs pyarrow."""
        return _exports.to_pandas(*self._for_frame(PandasFrame))

    def to_dicts(self, *, exact: bool = False) -> list[dict[str, Any]]:
        """A dict for each row. With `exact`, a calculated number is a `Fraction`, whatever its column's type."""
        ranking = self._printed()
        return _exports.to_dicts(
            ranking, columns_of(self._job, ranking, self._needed), exact
        )

    def explain(self, formula: str | None = None) -> str:
        """Why each row for which the formula is true stands where it does. The default is that of `explain=`."""
        return self._whole().explain(formula).rstrip()

    def write(
        self, path: str | os.PathLike[str] | IO[Any], *, to: str | None = None
    ) -> None:
        """Writes to a path or an open file, in the format of its extension or of `to`, or else as CSV.

        A failure leaves an earlier file at that path whole.
        """
        if isinstance(path, str | os.PathLike):
            given = self._job.stacked + self._job.joined
            inputs = [it.path for it in given if it.path]
            notes = _files.write_to_path(self._printed(), path, to, inputs)
        else:
            notes = _files.write_to_object(self._printed(), path, to)
        self.notes += [words for _, _, words, _ in notes if words not in self.notes]
        warn_of(notes)
