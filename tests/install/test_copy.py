import pytest

from lecture_code._cli import main
from tests.pages import CHAPTERS, PAGES, ROOT


def test_a_copy_holds_the_whole_book(tmp_path):
    main(["copy", str(tmp_path / "my book")])
    for path in [*PAGES, ROOT / "_config.yml", ROOT / "_toc.yml"]:
        copy = tmp_path / "my book" / path.relative_to(ROOT)
        assert copy.read_bytes() == path.read_bytes()


def test_a_second_copy_keeps_edits_lists_them_and_restores_gaps(tmp_path, capsys):
    main(["copy", str(tmp_path)])
    edited, deleted, untouched = (tmp_path / c.relative_to(ROOT) for c in CHAPTERS[:3])
    edited.write_text("my answers")
    deleted.unlink()
    capsys.readouterr()
    main(["copy", str(tmp_path)])
    report = capsys.readouterr().out
    assert edited.read_text() == "my answers"
    assert deleted.read_bytes() == CHAPTERS[1].read_bytes()
    assert "Wrote 1 new" in report and edited.name in report
    assert deleted.name not in report and untouched.name not in report


def test_copying_onto_a_file_names_the_cause_and_loses_nothing(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit) as stop:
        main(["copy", str(tmp_path / "notes")])
    assert stop.value.code == 1 and "cannot copy" in capsys.readouterr().err
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_copy_without_solutions_keeps_its_checks_and_has_no_masters(tmp_path):
    main(["copy", "--no-solutions", str(tmp_path)])
    assert not list(tmp_path.rglob("problem_sets"))
    for path in CHAPTERS:
        whole, copy = (
            f.read_text("utf-8") for f in (path, tmp_path / path.relative_to(ROOT))
        )
        assert "{solution" not in copy and "_solution(" not in copy
        assert copy.count("nb.Exercise(") == whole.count("nb.Exercise(") > 0
