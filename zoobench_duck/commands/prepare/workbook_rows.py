"""Add rows to an .xlsx workbook, leaving all else in it as it is.

openpyxl drops what it does not model, such as text boxes and pictures. So only the sheet's XML is edited, and
every other member of the archive is copied.
"""

import io
import re
from pathlib import Path
from zipfile import ZipFile
lazy from xml.dom import minidom

lazy from openpyxl import Workbook
lazy from openpyxl.utils import column_index_from_string, get_column_letter

from zoobench_duck.errors import InputError
from zoobench_duck.readers import workbooks
from zoobench_duck.readers.input_file import InputFile

NOT_XML_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def append_workbook_rows(path: Path, sheet: InputFile | None, rows: list[list[str]]) -> bytes:
    """Return the workbook at `path` with `rows` below its last value. If `sheet` is None, return a new workbook."""
    for row in rows:
        if cell := next(filter(NOT_XML_TEXT.search, row), None):
            raise InputError(
                f"{path}: a workbook cannot store the control character in {cell!r}. Remove it from the pool's files,"
                ' or set review = "review.csv" under [selection].'
            )
    original, updated = io.BytesIO(path.read_bytes() if sheet else b""), io.BytesIO()
    if not sheet:
        Workbook().save(original)
    with ZipFile(original) as source, ZipFile(updated, "w") as destination:
        sheet_member = workbooks.find_sheet_member(source, sheet.sheets[0].name if sheet else "Sheet")
        for member in source.infolist():
            content = source.read(member)
            if member.filename == sheet_member:
                content = _insert_rows(content, rows, _find_last_row(sheet) + 1 if sheet else 1)
            destination.writestr(member, content)
    return updated.getvalue()


def _find_last_row(sheet: InputFile) -> int:
    """Rows below it may exist, with formatting but no value."""
    return max(number for number, (_, cells) in enumerate(sheet.read_rows(), 1) if "".join(cells).strip())


def _insert_rows(sheet_xml: bytes, rows: list[list[str]], first_number: int) -> bytes:
    document = minidom.parseString(sheet_xml)
    sheet_data = document.getElementsByTagNameNS("*", "sheetData")[0]
    row_elements = _index_children(sheet_data, "row")
    for number, cells in enumerate(rows, first_number):
        row = _get_or_insert_child(sheet_data, row_elements, "row", number, str(number))
        if row.hasAttribute("spans"):  # an optional hint, which may no longer hold
            row.removeAttribute("spans")
        cell_elements = _index_children(row, "c")
        for column, text in enumerate(cells, 1):
            if text:
                reference = f"{get_column_letter(column)}{number}"
                _set_text(_get_or_insert_child(row, cell_elements, "c", column, reference), text)
    for dimension in document.getElementsByTagNameNS("*", "dimension"):  # likewise, and some readers trust it
        document.documentElement.removeChild(dimension)  # type: ignore[union-attr]
    return document.toxml("utf-8")


def _index_children(parent: minidom.Element, tag: str) -> dict[int, minidom.Element]:
    """Return rows by number, or cells by column. One with no reference follows the previous one."""
    children, index = {}, 0
    for child in parent.getElementsByTagNameNS("*", tag):
        reference = child.getAttribute("r")
        if not reference:
            index += 1
        else:
            index = int(reference) if tag == "row" else column_index_from_string(reference.rstrip("0123456789"))
        children[index] = child
    return children


def _get_or_insert_child(
    parent: minidom.Element, children: dict[int, minidom.Element], tag: str, index: int, reference: str
) -> minidom.Element:
    if index in children:
        return children[index]
    child = _create_element(parent, tag)
    child.setAttribute("r", reference)
    following_index = min((other for other in children if other > index), default=0)
    parent.insertBefore(child, children.get(following_index))
    return child


def _set_text(cell: minidom.Element, text: str) -> None:
    """Keep the cell's style. A formula that the expert filled down stays too."""
    if cell.getElementsByTagNameNS("*", "f"):
        return
    cell.childNodes.clear()
    cell.setAttribute("t", "inlineStr")
    inline_string = cell.appendChild(_create_element(cell, "is"))
    text_element = inline_string.appendChild(_create_element(cell, "t"))
    text_element.setAttribute("xml:space", "preserve")
    text_element.appendChild(cell.ownerDocument.createTextNode(text))  # type: ignore[union-attr]


def _create_element(parent: minidom.Element, tag: str) -> minidom.Element:
    name = f"{parent.prefix}:{tag}" if parent.prefix else tag
    return parent.ownerDocument.createElementNS(parent.namespaceURI, name)  # type: ignore[union-attr]
