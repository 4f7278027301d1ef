from playwright.sync_api import expect

from tests.planted_motif import motif_study


def test_a_planted_motif_is_shown_and_follows_a_new_cut(visit, analysed):
    project = analysed({name: text.encode() for name, text in motif_study().items()}, power=12)
    user = visit(project, "modules?panel=motifs")
    expect(user.plot("motifs")).to_contain_text("Planted")
    expect(user.plot("motifs")).not_to_contain_text("Rich")
    expect(user.page.locator(".ag-row[row-index='0']").first).to_contain_text("blue")

    user.type("Merge height", "0.7")
    expect(user.page.locator(".ag-row[row-index='0']").first).to_contain_text("turquoise")

    user.open("Data")
    user.sees("180 sequences: 'A0', 'A1', 'A2' and 177 more.")
    user.sees("3 motifs: 'Planted', 'Absent', 'Rich'.")
