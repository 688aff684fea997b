from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from kviz.data.reading import ReadOptions, read_file, workbook_size
from kviz.errors import InputError, TooLargeError

TABLE = [["name", "x", "y"], ["a", 1.234, 2], ["b", None, 4], ["c", 5, 6]]


def saved(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return as_bytes(book)


def as_bytes(book):
    stream = BytesIO()
    book.save(stream)
    return stream.getvalue()


def test_the_first_sheet_with_data_is_read_and_another_can_be_chosen():
    content = saved(cover=[["Course", 2024]], data=TABLE, more=[[7, 8], [9, 10]])
    reading = read_file(content)
    assert reading.dataset.values.tolist() == [[1.234, 2], [5, 6]]
    assert [skip.name for skip in reading.skipped] == ["b"]
    assert (reading.sheets, reading.options.sheet) == (["cover", "data", "more"], "data")
    assert read_file(content, ReadOptions(sheet="more")).dataset.values[0].tolist() == [7, 8]
    with pytest.raises(InputError, match="cover, data, more"):
        read_file(content, ReadOptions(sheet="other"))


def test_a_decimal_comma_typed_as_text_leaves_true_numbers_alone():
    reading = read_file(saved(data=[*TABLE, ["d", "7,5", 8]]))
    assert reading.dataset.values[:, 0].tolist() == [1.234, 5, 7.5]


def test_a_triangle_set_in_from_its_title():
    rows = [["Distances"], [None, None, "a", "b"], [None, "a", 0], [None, "b", 3, 0]]
    dataset = read_file(saved(data=rows)).dataset
    assert (dataset.values.tolist(), dataset.names) == ([[0, 3], [3, 0]], ("a", "b"))


def test_a_far_cell_is_refused_but_far_formatting_is_not():
    book = Workbook()
    for row in TABLE:
        book.active.append(row)
    book.active["CV900000"].number_format = "0.0"
    assert len(read_file(as_bytes(book)).dataset) == 2
    book.active["CV900000"] = 1
    with pytest.raises(TooLargeError, match="900,000 rows and 100 columns"):
        read_file(as_bytes(book))


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(workbook_size, "MAX_UNPACKED_BYTES", 2**20)
    stream = BytesIO(saved(data=TABLE))
    with ZipFile(stream, "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 2**20)
    with pytest.raises(TooLargeError, match="unpacks"):
        read_file(stream.getvalue())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (saved(data=TABLE)[:-200], "damaged"),
        (saved(data=[]), "empty"),
        (b"\xd0\xcf\x11\xe0", "xls"),
    ],
    ids=["cut short", "empty", "old format"],
)
def test_unreadable_workbooks(content, words):
    with pytest.raises(InputError, match=words):
        read_file(content)
