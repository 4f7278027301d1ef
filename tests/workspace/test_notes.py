from cegn_dash.results.notes import placed
from cegn_dash.workspace.projects import edits, notes


def names(project, result):
    return {
        color: note.name for color, note in placed(project.read().notes, result.assignment).items()
    }


def test_notes_follow_their_genes_and_return_with_them(finished, shown):
    for color, name in {"turquoise": "A", "blue": "B", "brown": "C"}.items():
        notes.write(finished, shown(), color, name=name)
    edits.set_options(finished, {"merge_cut_height": 0.7})
    # B and C are now the largest module, of which C is the lesser part.
    assert names(finished, shown()) == {"turquoise": "B", "blue": "A"}
    edits.set_options(finished, {"merge_cut_height": None})
    assert names(finished, shown()) == {"turquoise": "A", "blue": "B", "brown": "C"}


def test_no_note_lands_on_grey(finished, shown):
    notes.write(finished, shown(), "turquoise", name="A")
    edits.set_options(finished, {"min_module_size": 500})
    assert names(finished, shown()) == {}


def test_a_note_lasts_until_both_its_name_and_text_are_cleared(finished, shown):
    notes.write(finished, shown(), "blue", name="B", text="Remarks")
    notes.write(finished, shown(), "blue", name="")
    assert [note.text for note in finished.read().notes] == ["Remarks"]
    notes.write(finished, shown(), "blue", text=" ")
    assert finished.read().notes == []
