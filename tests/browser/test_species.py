"""Adding a species with the button on Home."""

from playwright.sync_api import expect

from tests.browser.driver import Server, User
from tests.providers import OBO, ONTOLOGY, held_back


def test_a_download_outlives_its_page_and_shows_its_progress_and_outcome(context, hosts, tmp_path):
    hosts.files[OBO] = held_back(ONTOLOGY)
    server = Server(tmp_path / "server")
    try:
        user = User(context, server.url)
        user.field("Species to add").fill("Arabidopsis thaliana")
        user.press("Download and add")
        user.sees("Downloading go-basic.obo")
        user.reload()
        user.sees("Downloading go-basic.obo")
        hosts.release.set()
        user.sees("is installed, with 3 genes and 4 terms")
        user.press("Remove")
        expect(user.page.get_by_text("Arabidopsis thaliana")).to_have_count(0)
        user.page.close()
        assert user.problems == []
    finally:
        server.stop()
