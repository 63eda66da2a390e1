"""Making files, and handing them in."""

import io
import zipfile

import openpyxl


def upload(moderator, content, *, headers=None, **form):
    data = content.encode() if isinstance(content, str) else content
    form = {"file": (io.BytesIO(data), "party"), **form}
    return moderator.send("POST", "characters/import", data=form, headers=headers)


def preview(moderator, content, **form):
    response = upload(moderator, content, dry_run="true", **form)
    assert response.status_code == 200, response.text
    return response.get_json()


def refusal(moderator, content, status=422, **form):
    size = moderator.get()["size"]
    response = upload(moderator, content, **form)
    assert (response.status_code, moderator.get()["size"]) == (status, size), response.text
    return response.get_json()["error"]


def workbook(*sheets, edit=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Blatt {number}")
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def rewritten(data, old, new):
    """The workbook with its first worksheet's XML edited, for what openpyxl does not write."""
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(saved := io.BytesIO(), "w") as copy:
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            content = source.read(name)
            copy.writestr(name, content.replace(old, new) if "sheet1" in name else content, zipfile.ZIP_DEFLATED)
    return saved.getvalue()
