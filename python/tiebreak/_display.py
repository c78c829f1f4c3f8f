"""The first rows of some standings, for a terminal and for a notebook."""

import html
import unicodedata

from ._native import Ranking

SHOWN_ROWS = 20
WIDEST = 60


def shown(text: str) -> str:
    """Control characters are escapes, and a long text is cut."""
    cut = text if len(text) <= WIDEST else text[: WIDEST - 1] + "…"
    return "".join(
        ascii(sign)[1:-1] if unicodedata.category(sign) == "Cc" else sign
        for sign in cut.strip(" ")
    )


def width(text: str) -> int:
    return sum(
        2
        if unicodedata.east_asian_width(sign) in "WF"
        else not unicodedata.combining(sign)
        for sign in text
    )


def head(ranking: Ranking) -> tuple[list[list[str]], list[bool], list[str]]:
    """The header and the first rows, whether each column holds text, and a line for the other rows."""
    names, rows = [name for name, *_ in ranking.columns()], ranking.head(SHOWN_ROWS)
    lines = [
        list(map(shown, names)),
        *([shown(text) for text, _ in row] for row in rows),
    ]
    more = [f"… {len(ranking):,} rows in all"] if len(ranking) > len(rows) else []
    return lines, [any(row[at][1] for row in rows) for at in range(len(names))], more


def as_text(ranking: Ranking) -> str:
    lines, are_texts, more = head(ranking)
    widths = [max(map(width, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * it for it in widths])

    def padded(text: str, room: int, is_text: bool) -> str:
        padding = " " * (room - width(text))
        return text + padding if is_text else padding + text

    return "\n".join(
        ["  ".join(map(padded, line, widths, are_texts)).rstrip() for line in lines]
        + more
    )


def as_html(ranking: Ranking, notes: list[str]) -> str:
    (names, *rows), are_texts, more = head(ranking)

    def row(tag: str, cells: list[str]) -> str:
        sides = ("left" if is_text else "right" for is_text in are_texts)
        return (
            "<tr>"
            + "".join(
                f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
                for cell, side in zip(cells, sides)
            )
            + "</tr>"
        )

    body = "".join(row("td", cells) for cells in rows)
    # Without these classes, a notebook sets what is between two dollar signs as mathematics.
    as_written = 'class="tex2jax_ignore mathjax_ignore"'
    table = f"<table {as_written}><thead>{row('th', names)}</thead><tbody>{body}</tbody></table>"
    lines = (f"<p {as_written}>{html.escape(line)}</p>" for line in more + notes)
    return table + "".join(lines)
