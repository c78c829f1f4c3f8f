"""`Standings`."""

from __future__ import annotations

import os
import stat
import uuid
from datetime import timedelta
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _display, _pandas
from ._data import Reader
from ._faults import fault, warn_of
from ._native import Ranking, RulesError
from ._values import from_count

if TYPE_CHECKING:
    from pandas import DataFrame as _PandasFrame
    from polars import DataFrame as _PolarsFrame
    from pyarrow import Table as _ArrowTable


def give_same_access(draft: Path, earlier: Path) -> None:
    """The group and the mode, as the command's `-o` keeps them."""
    facts = earlier.stat()
    mode = stat.S_IMODE(facts.st_mode)
    if hasattr(os, "chown"):
        try:
            os.chown(draft, -1, facts.st_gid)
        except PermissionError:
            # The user is not in that group. Their own must not get what was meant for it.
            mode &= ~0o070 | (mode & 0o007) << 3
    draft.chmod(mode)


class Standings:
    """What `rank` gives. Any library that takes an Arrow stream takes it as a table."""

    def __init__(self, ranking: Ranking, inputs: Reader) -> None:
        self._ranking, self._inputs = ranking, inputs
        self.notes: list[str] = [words for _, words, _ in ranking.notes()]
        """What was skipped, and what looks wrong."""
        self.totals: dict[str, float | timedelta] = {
            name: timedelta(seconds=float(Fraction(total)))
            if is_time
            else float(Fraction(total))
            for name, total, is_time in ranking.totals()
        }
        """The sums that `total=` asked for."""

    def __len__(self) -> int:
        return len(self._ranking)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._ranking.stream()

    def __repr__(self) -> str:
        return _display.as_text(self._ranking)

    def _repr_html_(self) -> str:
        return _display.as_html(self._ranking)

    def to_polars(self) -> _PolarsFrame:
        """The standings as a Polars frame."""
        import polars

        return polars.DataFrame(self)

    def to_arrow(self) -> _ArrowTable:
        """The standings as a PyArrow table."""
        import pyarrow

        return pyarrow.table(self)

    def to_pandas(self) -> _PandasFrame:
        """The standings as a pandas frame. This needs pyarrow too."""
        had = {
            name: self._inputs.typings.get(name)
            for name, is_input in self._ranking.columns()
            if is_input
        }
        return _pandas.from_arrow(self.to_arrow(), had)

    def to_dicts(self, *, exact: bool = False) -> list[dict[str, Any]]:
        """A dict for each row. With `exact`, a calculated number is a `Fraction`, and not the nearest float."""
        names, columns = zip(*self._ranking.lists(from_count))
        floats = [
            at
            for at, (_, is_input) in enumerate(self._ranking.columns())
            if exact
            and not is_input
            and any(type(cell) is float for cell in columns[at])
        ]
        for at, fractions in zip(
            floats, zip(*self._ranking.fractions(floats)) if floats else ()
        ):
            columns[at][:] = [
                None if cell is None else Fraction(cell) for cell in fractions
            ]
        return [dict(zip(names, row)) for row in zip(*columns)]

    def explain(self, formula: str | None = None) -> str:
        """Why each row for which the formula is true stands where it does. The default is that of `explain=`."""
        return self._ranking.explain(formula).rstrip()

    def write(self, path: str | os.PathLike[str], *, to: str | None = None) -> None:
        """Writes a file in the format of its extension, or of `to`. A failure leaves an earlier one whole."""
        target = Path(path).resolve()
        if target.exists() and any(
            it.exists() and target.samefile(it) for it in self._inputs.paths
        ):
            raise fault(
                RulesError,
                f"write() would overwrite the input {path}: name another file",
            )
        draft = target.with_name(f".tiebreak-{uuid.uuid4().hex}")
        try:
            notes = self._ranking.write(path, draft, to)
            if target.exists() and not target.is_file():
                # A device or a named pipe must stay what it is.
                target.write_bytes(draft.read_bytes())
            else:
                if target.exists():
                    # A rename would get past the file's write protection.
                    target.open("ab").close()
                    give_same_access(draft, target)
                draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        self.notes += [words for _, words, _ in notes if words not in self.notes]
        warn_of(notes)
