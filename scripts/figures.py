"""Writing measured figures into the documents.

A figure stands between `<!-- figures:NAME -->` and `<!-- /figures:NAME -->`. The script that
measures it replaces what is between the two marks, and leaves the rest of the page alone.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
README = ROOT / "README.md"
PERFORMANCE = ROOT / "docs" / "performance.md"


def around_region(page: Path, name: str) -> tuple[str, str]:
    """The text of `page` up to the region's contents, and from their end on.

    Call it before measuring, so that a missing mark does not cost the measurement.
    """
    opening, closing = f"<!-- figures:{name} -->", f"<!-- /figures:{name} -->"
    text = page.read_text(encoding="utf-8")
    before, _, rest = text.partition(opening)
    _, closed, after = rest.partition(closing)
    if not closed or text.count(opening) != 1:
        raise SystemExit(f"{page} must have one {opening}, followed by {closing}")
    return before + opening, closing + after


def rewrite_region(page: Path, name: str, contents: str) -> None:
    before, after = around_region(page, name)
    page.write_text(f"{before}\n{contents.strip()}\n{after}", encoding="utf-8")


def table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> str:
    """A Markdown table. `align` has an `l` or an `r` for each column."""
    rule = [{"l": "---", "r": "--:"}[side] for side in align]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def rounded(value: float) -> str:
    """Three significant digits, or the whole part where that is longer."""
    return f"{value:,.{2 if value < 9.995 else 1 if value < 99.95 else 0}f}"


def duration(milliseconds: float) -> str:
    if milliseconds < 999.5:
        return f"{rounded(milliseconds)} ms"
    return f"{rounded(milliseconds / 1000)} s"


def row_count(rows: int) -> str:
    """`100k`, `10M`."""
    for size, suffix in ((1_000_000, "M"), (1_000, "k")):
        if rows >= size:
            return f"{rows / size:g}{suffix}"
    return str(rows)


def lead(ratio: float) -> str:
    """How tiebreak did against a rival that took `ratio` times as long, be it a win or a loss."""
    return (
        f"{rounded(ratio)}× faster" if ratio >= 1 else f"{rounded(1 / ratio)}× slower"
    )
