#!/usr/bin/env python3
"""Makes the workbooks in tests/publish/workbooks/ with openpyxl and LibreOffice.

They are committed, so the tests need neither. Run this only to change them.
"""

import datetime
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from openpyxl import Workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.worksheet import Worksheet

FOLDER = Path(__file__).resolve().parent.parent / "tests/publish/workbooks"
FILTERS = {"xlsx": "Calc MS Excel 2007 XML", "xls": "MS Excel 97", "ods": "calc8"}

# LibreOffice's command line cannot set a password, but a macro can.
MACRO = """<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script"
    script:name="Module1" script:language="StarBasic">
Sub SaveLocked(source, target, filterName)
    Dim options(1) As New com.sun.star.beans.PropertyValue
    options(0).Name = "FilterName" : options(0).Value = filterName
    options(1).Name = "Password" : options(1).Value = "secret"
    If Right(target, 4) = "xlsx" Then
        Dim keys(1) As New com.sun.star.beans.NamedValue
        keys(0).Name = "OOXPassword" : keys(0).Value = "secret"
        keys(1).Name = "CryptoType" : keys(1).Value = "Standard"
        options(1).Name = "EncryptionData" : options(1).Value = keys()
    End If
    book = StarDesktop.loadComponentFromURL(source, "_blank", 0, Array())
    book.storeToURL(target, options())
    book.close(True)
End Sub
</script:module>
"""

# openpyxl can neither keep a value under a merge nor draw a text box.
TRAPS = """<?xml version="1.0" encoding="UTF-8"?>
<office:document office:version="1.3"
    office:mimetype="application/vnd.oasis.opendocument.spreadsheet"
    xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
    xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
    xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
    xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"
    xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0">
<office:body><office:spreadsheet><table:table table:name="Marks">
<table:table-row>
    <table:table-cell><text:p>name</text:p></table:table-cell>
    <table:table-cell><text:p>mark</text:p></table:table-cell>
    <table:table-cell><text:p>bonus</text:p></table:table-cell>
</table:table-row>
<table:table-row>
    <table:table-cell>
        <text:p>Ada</text:p>
        <draw:frame svg:width="3cm" svg:height="1cm">
            <draw:text-box><text:p>see me</text:p></draw:text-box>
        </draw:frame>
    </table:table-cell>
    <table:table-cell office:value-type="float" office:value="70"
        table:number-rows-spanned="2" table:number-columns-spanned="1"/>
    <table:table-cell office:value-type="float" office:value="1"/>
</table:table-row>
<table:table-row>
    <table:table-cell>
        <office:annotation><text:p>was late</text:p></office:annotation>
        <text:p>Bo</text:p>
    </table:table-cell>
    <table:covered-table-cell office:value-type="float" office:value="99"/>
    <table:table-cell office:value-type="float" office:value="2"/>
</table:table-row>
<table:table-row>
    <table:table-cell><text:p>Cy</text:p></table:table-cell>
    <table:table-cell office:value-type="float" office:value="80"
        table:number-rows-spanned="1" table:number-columns-spanned="2"/>
    <table:covered-table-cell office:value-type="float" office:value="5"/>
</table:table-row>
</table:table></office:spreadsheet></office:body></office:document>
"""


def add_sheet(book: Workbook, name: str, rows: Sequence[Sequence[object]]) -> Worksheet:
    sheet: Worksheet = book.create_sheet(name)
    for row in rows:
        sheet.append(list(row))
    return sheet


def empty_book() -> Workbook:
    book = Workbook()
    book.remove(book.worksheets[0])
    return book


def format_columns(sheet: Worksheet, **formats: str) -> None:
    for column, code in formats.items():
        for cell in sheet[column]:
            cell.number_format = code


def format_truths(book: Workbook, code: str) -> None:
    """LibreOffice stores true as 1 in ods unless the format is BOOLEAN, and elsewhere if it is."""
    for sheet in book.worksheets:
        if sheet.title == "Race":
            format_columns(sheet, F=code)


def add_marks(book: Workbook) -> None:
    rows: list[list[object]] = [
        ["Spring term marks"],
        [],
        ["id", "name", "coursework", "exam", "total", "attendance"],
        [7, "Ada", 7.1, 8.2, "=C4+D4", 0.85],
        [12, "Bo, Jr.", 7.0, 8.3, "=C5+D5", 0.575],
        [103, "Cléo", 9.449, 6.2, "=C6+D6", 1],
        [4, "大雄", 1.234, 2.07, "=C7+D7", 0.07],
    ]
    sheet = add_sheet(book, "Marks", rows)
    sheet.merge_cells("A1:F1")
    format_columns(sheet, A="0000", C="0.0", E="0", F="0%")


def add_race(book: Workbook) -> None:
    def took(seconds: float) -> datetime.timedelta:
        return datetime.timedelta(seconds=seconds)

    def january(day: int, hour: int, minute: int) -> datetime.datetime:
        return datetime.datetime.combine(
            datetime.date(2024, 1, day), datetime.time(hour, minute)
        )

    rows: list[list[object]] = [
        ["name", "lap", "overall", "born", "entered", "member"],
        [
            "Ada",
            took(276.11),
            took(90610),
            datetime.date(1985, 3, 4),
            january(31, 10, 30),
            True,
        ],
        [
            "Bo",
            took(276.1),
            took(3602),
            datetime.date(2001, 12, 31),
            january(2, 23, 59),
            False,
        ],
    ]
    sheet = add_sheet(book, "Race", rows)
    format_columns(sheet, B="mm:ss.00", C="[h]:mm:ss", D="d/m/yy", E="d mmm yyyy h:mm")


def add_classes(book: Workbook) -> None:
    rows: list[list[object]] = [
        ["class", "name", "score", "room"],
        ["7A", "Ada", 61, "north"],
        [None, 'Bo "the Bold"\nSecond line', 75],
        ["7B", "Cléo", 58],
        [None, "Dev", 90],
        [None, "Eli", 40],
    ]
    sheet = add_sheet(book, "Classes", rows)
    for cells in ["A2:A3", "A4:A5", "D2:D4"]:
        sheet.merge_cells(cells)


def add_faults(book: Workbook) -> None:
    rows: list[list[object]] = [
        ["name", "score", "ratio", "bonus"],
        ["Ada\nSecond line", 4, "=8/B2", '=IF(B2>0,"",1)'],
        [],
        ["Bo", 0, "=8/B4", '=IF(B4>0,"",1)'],
    ]
    add_sheet(book, "Faults", rows)


def school() -> Workbook:
    book = empty_book()
    add_sheet(book, "Lookup", [["grade", "points"], ["A", 4]]).sheet_state = "hidden"
    for add in [add_marks, add_race, add_classes, add_faults]:
        add(book)
    add_sheet(book, "Blank", [])
    book.active = 1
    return book


def race_from_1904() -> Workbook:
    book = empty_book()
    book.epoch = CALENDAR_MAC_1904
    add_race(book)
    return book


def with_hidden_cells() -> Workbook:
    book = empty_book()
    rows: list[list[object]] = [
        ["name", "phone", "fax", "share", "took"],
        ["Ada", 555, 1, 0.85, 1.25],
        ["Bo", 556, 2, 0.99, 0.5],
        ["Cy", 557, 3, 0, 0.875],
    ]
    sheet = add_sheet(book, "Marks", rows)
    sheet.column_dimensions.group("B", "C", hidden=True)
    sheet.row_dimensions[3].hidden = True
    format_columns(sheet, D='[=0]"-";0%', E='[=0]"-";[h]:mm')
    return book


def with_stray_cell(place: str) -> Workbook:
    book = empty_book()
    add_sheet(book, "Marks", [["name", "score"], ["Ada", 1], ["Bo", 2]])[place] = (
        "stray"
    )
    return book


class Office:
    """LibreOffice, with a profile of its own."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch

    def run(self, *arguments: str | Path) -> None:
        profile = f"-env:UserInstallation={(self.scratch / 'profile').as_uri()}"
        subprocess.run(
            ["soffice", profile, "--headless", *arguments], check=True, timeout=300
        )

    def source(self, name: str, book: Workbook) -> Path:
        path = self.scratch / f"{name}.xlsx"
        book.save(path)
        return path

    def save(self, name: str, book: Workbook, *kinds: str) -> None:
        for kind in kinds:
            format_truths(book, "BOOLEAN" if kind == "ods" else "General")
            self.run("--convert-to", kind, "--outdir", FOLDER, self.source(name, book))

    def save_flat(self, name: str, document: str) -> None:
        source = self.scratch / f"{name}.fods"
        source.write_text(document)
        for kind in FILTERS:
            self.run("--convert-to", kind, "--outdir", FOLDER, source)

    def save_locked(self, name: str, book: Workbook) -> None:
        (self.scratch / "profile/user/basic/Standard/Module1.xba").write_text(MACRO)
        source = self.source(name, book).as_uri()
        for kind, filter_name in FILTERS.items():
            target = (FOLDER / f"{name}.{kind}").as_uri()
            self.run(
                f'macro:///Standard.Module1.SaveLocked("{source}","{target}","{filter_name}")'
            )


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    school().save(FOLDER / "school-openpyxl.xlsx")
    with tempfile.TemporaryDirectory() as scratch:
        office = Office(Path(scratch))
        office.save("school", school(), *FILTERS)
        office.save("from-1904", race_from_1904(), *FILTERS)
        office.save("stray", with_stray_cell("XFD1048576"), "xlsx", "ods")
        office.save("stray", with_stray_cell("IV65536"), "xls")
        office.save("hidden", with_hidden_cells(), *FILTERS)
        office.save_flat("traps", TRAPS)
        office.save_locked("locked", race_from_1904())


if __name__ == "__main__":
    main()
