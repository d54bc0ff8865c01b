import pytest

from motoreeg.files import replacing, spreadsheet_text


@pytest.mark.parametrize("text", ["=1+1", "+1", "-A1", "@b", "\tleft", "\rleft", ' "=1'])
def test_what_a_spreadsheet_would_run_gets_an_apostrophe(text):
    assert spreadsheet_text(text) == f"'{text}"
    assert spreadsheet_text(f"name;{text}") == f"name;'{text}"


@pytest.mark.parametrize("value", ["left", "left-hand", "-5", -0.5, None])
def test_names_and_numbers_stay_as_they_are(value):
    assert spreadsheet_text(value) == value


def test_a_stopped_write_leaves_the_old_file_and_no_litter(tmp_path):
    (path := tmp_path / "table.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"
