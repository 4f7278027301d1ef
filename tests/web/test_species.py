"""The card of species, on one's own machine and on a server."""

import psutil

from cegn_dash.workspace import species_job
from tests.providers import OBO, ONTOLOGY, held_back
from tests.web.rig import wait_for

CRESS = "Arabidopsis thaliana"


def at_home(site, name=None):
    tab = site.tab(name)
    tab.pathname = tab.prefix
    return tab


def ended(site):
    wait_for(lambda: species_job.current(site.workspace).status != "running")


def test_a_failure_and_a_killed_download_are_shown_and_can_be_tried_again(serve, hosts):
    site = serve(accounts=False)
    tab = at_home(site)
    assert "Download and add" in tab.draw().text
    assert "not a species" in tab.press("add-species", species="?").text
    assert hosts.asked == []

    hosts.files[OBO] = held_back(ONTOLOGY)
    tab.press("add-species", species=CRESS)
    wait_for(lambda: "go-basic.obo" in tab.call("species-poll.n_intervals", 1).text)
    assert "Wait for it" in tab.press("add-species", species="fly").text
    psutil.Process(species_job.current(site.workspace).pid).kill()
    ended(site)
    assert "stopped before it finished" in tab.draw().text

    hosts.files[OBO] = 403
    tab.press("add-species", species=CRESS)
    ended(site)
    assert "status 403" in tab.draw().text
    tab.press("dismiss-species")
    assert "status 403" not in tab.draw().text


def test_a_server_says_who_can_add_one(site):
    page = at_home(site, "ann").draw().text
    assert "only the administrator" in page
    assert "add-species" not in page
