import pytest

from cegn_dash.model.errors import InputError
from cegn_dash.model.keys import digest
from cegn_dash.results.notes import placed
from cegn_dash.workspace.projects import edits, notes
from cegn_dash.workspace.projects.project import RECENT
from tests.editing import draft, write_note


def names(project, result):
    return {
        color: note.name for color, note in placed(project.read().notes, result.assignment).items()
    }


def test_notes_follow_their_genes_and_return_with_them(finished, shown):
    for color, name in {"turquoise": "A", "blue": "B", "brown": "C"}.items():
        write_note(finished, color, name=name)
    edits.set_options(finished, {"merge_cut_height": 0.7})
    # B and C are now the largest module, of which C is the lesser part.
    assert names(finished, shown()) == {"turquoise": "B", "blue": "A"}
    edits.set_options(finished, {"merge_cut_height": None})
    assert names(finished, shown()) == {"turquoise": "A", "blue": "B", "brown": "C"}


def test_no_note_lands_on_grey(finished, shown):
    write_note(finished, "turquoise", name="A")
    edits.set_options(finished, {"min_module_size": 500})
    assert names(finished, shown()) == {}


def test_a_note_lasts_until_both_its_name_and_text_are_cleared(finished, shown):
    write_note(finished, "blue", name="B", text="Remarks")
    write_note(finished, "blue", name="")
    assert [note.text for note in finished.read().notes] == ["Remarks"]
    write_note(finished, "blue", text=" ")
    assert shown().module_notes == {}


def test_a_name_for_merged_modules_leaves_the_names_of_its_parts(finished, shown):
    for color, name in {"blue": "B", "brown": "C"}.items():
        write_note(finished, color, name=name)
    edits.set_options(finished, {"merge_cut_height": 0.7})
    write_note(finished, "turquoise", name="B and C")
    assert shown().names == {"turquoise": "B and C"}
    edits.set_options(finished, {"merge_cut_height": None})
    assert shown().names == {"blue": "B", "brown": "C"}
    assert sorted(note.name for note in shown().notes) == ["B", "B and C", "C"]


def test_two_editors_who_keep_typing_end_with_each_ones_latest_text(finished, shown):
    ann, bob = (draft(finished, "blue", "text", text) for text in ("Ann began", "Bob began"))
    for first in (ann, bob):
        notes.write(finished, first)
    for first in (ann, bob):
        later = {"text": first.text.replace("began", "ended"), "base": first.text}
        notes.write(finished, first.model_copy(update=later))
    [note] = shown().notes
    assert (note.text, note.other_versions) == ("Bob ended", ["Ann ended"])
    notes.delete(finished, note.id, digest("Ann ended"))
    assert (shown().notes[0].text, shown().notes[0].other_versions) == ("Bob ended", [])


def test_a_draft_that_arrives_twice_or_after_a_lost_answer_is_no_collision(finished, shown):
    first = draft(finished, "blue", "text", "Lip")
    for sent in (first, first, first.model_copy(update={"text": "Lipids"})):
        notes.write(finished, sent)
    assert [(note.text, note.other_versions) for note in shown().notes] == [("Lipids", [])]


@pytest.mark.parametrize(("cuts", "genes"), [(1, 60), (RECENT + 1, 0)])
def test_a_draft_from_before_other_cuts_is_kept(finished, shown, cuts, genes):
    late = draft(finished, "blue", "text", "Typed meanwhile")
    for size in range(10, 10 + cuts):
        edits.set_options(finished, {"merge_cut_height": 0.7, "min_module_size": size})
    notes.write(finished, late)
    assert [(note.text, len(note.genes)) for note in shown().notes] == [("Typed meanwhile", genes)]


def test_a_text_past_the_limit_is_refused(finished):
    with pytest.raises(InputError, match="20,000"):
        write_note(finished, "blue", text="x" * 20_001)


def test_an_inherited_name_can_be_cleared_and_its_own_module_keeps_it(finished, shown):
    write_note(finished, "blue", name="B")
    edits.set_options(finished, {"merge_cut_height": 0.7})
    write_note(finished, "turquoise", name="")
    assert shown().names == {}
    edits.set_options(finished, {"merge_cut_height": None})
    assert shown().names == {"blue": "B"}
