from pathlib import Path

import pytest

from tests.sheets.army_tools import ROOT, SAMPLES, Sheet, make, pdf_pages
from warsheet.cli.template import template
from warsheet.core.errors import InputError
from warsheet.sheets.army.template import army_template

FORMAT_1 = Path(__file__).with_name("army-format-1.toml")


def test_format_1_sets_the_layout_columns_wording_and_look(tmp_path):
    data, _ = make(SAMPLES / "romans.csv", template=FORMAT_1, limit=190)
    sheet = Sheet(data)
    title = sheet.find("Romans of the fourth century")
    assert (title.font.name, title.font.size, title.font.color.rgb) == ("Georgia", 30, "FF14532D")
    assert sheet.find("Troops").fill.fgColor.rgb == "FFB8860B"
    assert sheet.find("Points").row < title.row < sheet.find("Losses").row < sheet.find("Troops").row
    assert sheet.tile("Démoralisation") == 24
    assert '10 de trop "!"' in sheet.text
    assert sheet.page.page_margins.left == pytest.approx(20 / 25.4)

    # The abilities are not printed, but they still count, and are read back.
    assert sheet.row("Legiones", "Troops", "Coût") == ["Heavy swordsmen", 33]
    (path := tmp_path / "again.xlsx").write_bytes(data)
    [page] = pdf_pages(make(path, kind="pdf", template=FORMAT_1)[0])
    assert '10 de trop "!"' in page
    assert "armour, impact" not in page.replace("heavy armour, impact", "")


def test_a_template_of_one_column_still_makes_a_sheet(tmp_path):
    (path := tmp_path / "bare.toml").write_text('format = 1\ncolumns = [{ field = "unit" }]')
    assert Sheet(make(SAMPLES / "romans.csv", template=path)[0]).tile("Points") == 200


def test_the_copy_to_change_is_the_shipped_template(tmp_path):
    template("army", path := tmp_path / "copy.toml")
    assert army_template(path) == army_template()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_template_may_be_saved_as_windows_saves_it(tmp_path, encoding):
    (path := tmp_path / "club.toml").write_text(FORMAT_1.read_text("utf-8"), encoding, newline="\r\n")
    assert army_template(path) == army_template(FORMAT_1)


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ('layout = ["title"]', 'must have "units"'),
        ('layout = ["units", "loses"]', "did you mean 'losses'"),
        ('columns = [{ field = "unit", width = 1 }]', "from 5 to 200"),
        ("spare_row = 2", "spare_rows"),
        ("heat = [0.8, 0.6, 0.4, 0.2]", "four rising chances"),
        ('sheet = "combat"', "another kind of sheet"),
        ('colours.accent = "green"', "is no colour"),
        ("styles.titel = { size = 9 }", "did you mean 'title'"),
        ('styles.title = { fill = "gold" }', "'gold' is not known"),
        ('text.over_limit = "{point}"', "did you mean '{points}'"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, setting, reason):
    (path := tmp_path / "club.toml").write_text(f"format = 1\n{setting}\n")
    with pytest.raises(InputError, match=r"club\.toml, line 2") as refusal:
        army_template(path)
    assert reason in str(refusal.value)


def test_a_later_format_is_refused(tmp_path):
    (path := tmp_path / "club.toml").write_text("format = 2")
    with pytest.raises(InputError, match="format"):
        army_template(path)


def test_the_manual_shows_the_sample_template_as_it_is():
    page = (ROOT / "docs/templates.md").read_text("utf-8")
    assert (SAMPLES / "club-template.toml").read_text("utf-8") in page
