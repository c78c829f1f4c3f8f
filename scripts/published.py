"""What the checks of published standings share: running tiebreak, and comparing."""

import csv
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

FIRST_NAMES = "Ada Bo Cléo Dev Eli Flo Gus Hal Ines Jun Kai Lea Mo Nia Søren Zoë"
SYLLABLES = "an ber cor dal en fel gar hol ing kov lund mar nor os pet ski"


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise AssertionError(f"\nfound  {found!r}\nwanted {wanted!r}")


@dataclass
class Ranker:
    binary: Path
    folder: Path

    def run(self, *arguments: str) -> bytes:
        command = [str(self.binary), *arguments]
        ran = subprocess.run(
            command, capture_output=True, check=False, timeout=120, cwd=self.folder
        )
        expect(ran.stderr if ran.returncode else None, None)
        return ran.stdout

    def rank(self, rows: list[list[str]], form: str, *options: str) -> Path:
        sheet, result = self.folder / "marks.csv", self.folder / f"result.{form}"
        with sheet.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        result.write_bytes(self.run("rank", str(sheet), "--to", form, *options))
        return result


def marathon(runners: int) -> list[list[str]]:
    """Invented finishers. With the rank, they have nine columns. `MARATHON_RULES` ranks them."""
    dice = random.Random(1)

    def word(syllables: int) -> str:
        return "".join(dice.choices(SYLLABLES.split(), k=syllables)).title()

    def clock(seconds: int) -> str:
        return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"

    rows = [["bib", "name", "club", "country", "category", "half", "gun", "chip"]]
    for bib in range(1, runners + 1):
        chip = int(dice.triangular(7500, 23000, 14000))
        name = f"{dice.choice(FIRST_NAMES.split())} {word(3)}"
        category = dice.choice("MW") + str(dice.randrange(20, 75, 5))
        country = dice.choice(["DEN", "GBR", "KEN", "POL", "USA"])
        times = [chip * 48 // 100, chip + dice.randrange(900), chip]
        rows.append(
            [str(bib), name, f"{word(2)} AC", country, category, *map(clock, times)]
        )
    return rows


MARATHON_RULES = ["--by", "chip asc, gun asc"]
