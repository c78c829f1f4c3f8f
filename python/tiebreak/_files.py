"""Writing standings to a file."""

import io
import os
import stat
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from ._faults import Told, fault
from ._native import Ranking, RulesError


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


def write_to_path(
    ranking: Ranking,
    path: str | os.PathLike[str],
    to: str | None,
    inputs: Iterable[Path],
) -> list[Told]:
    target = Path(path).resolve()
    if target.exists() and any(it.exists() and target.samefile(it) for it in inputs):
        raise fault(
            RulesError, f"write() would overwrite the input {path}: name another file"
        )
    draft = target.with_name(f".tiebreak-{uuid.uuid4().hex}")
    try:
        notes = ranking.write(path, draft, to)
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
    return notes


def write_to_object(ranking: Ranking, file: IO[Any], to: str | None) -> list[Told]:
    """It gets all of the standings or nothing, and is left open."""
    name = getattr(file, "name", "")
    content, notes = ranking.written(
        name if isinstance(name, str | os.PathLike) else "", to
    )
    if isinstance(file, io.TextIOBase) or getattr(file, "encoding", None):
        try:
            file.write(content.decode("utf-8-sig"))
        except UnicodeDecodeError:
            words = (
                'this format is no text: give write() a file that is opened with "wb"'
            )
            raise fault(RulesError, words) from None
    else:
        rest = memoryview(content)
        # A file with no buffer may take only a part.
        while isinstance(file, io.RawIOBase) and rest:
            rest = rest[file.write(rest) or 0 :]
        if rest:
            file.write(content)
    return notes
