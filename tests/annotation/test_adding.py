"""Adding species from providers on loopback and from folders."""

import gzip
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock

from cegn_dash.annotation.adding import add_species, list_species, remove_species
from cegn_dash.annotation.downloads import Providers
from cegn_dash.annotation.organisms import organism_named, organisms
from cegn_dash.annotation.species import added_folder, species_named
from cegn_dash.cli import main
from cegn_dash.model.errors import InputError
from tests.providers import (
    GAF,
    GENES,
    OBO,
    ONTOLOGY,
    arabidopsis,
    gaf,
    gene_info,
    held_back,
    send,
    terms_of,
)

CRESS = "Arabidopsis thaliana"
TERMS = {
    "growth (GO:1)": {"11", "12"},
    "leaf (GO:2)": {"11", "12"},
    "stoma (GO:3)": {"11"},
    "control (GO:4)": {"13"},
}
PAGE = b"\n<!DOCTYPE html><html><body>Service unavailable</body></html>"
GOOD = arabidopsis()


def cegn(*words):
    return CliRunner().invoke(main, ["species", *map(str, words)])


def on_disk():
    return {p.name: p.read_bytes() for p in added_folder().iterdir() if p.name != ".lock"}


def folder_of(files, folder):
    folder.mkdir()
    for path, content in files.items():
        (folder / Path(path).name).write_bytes(content)
    return folder


def test_no_test_can_reach_a_real_provider():
    urls = [value for name, value in Providers.load() if name.endswith("_url")]
    assert [url.startswith("http://127.0.0.1:") for url in urls] == [True] * 4
    assert added_folder() == Path(os.environ["CEGN_SPECIES_DIR"])
    assert not list_species()["added"].any()


def test_the_command_adds_lists_and_removes(hosts):
    assert CRESS in cegn("list", "--available").stdout
    assert hosts.asked == []
    added = cegn("add", "arabidopsis", "thaliana")
    assert "3 genes and 4 terms" in added.stdout, added.output
    assert "Downloading go-basic.obo" in added.stderr
    species = species_named(CRESS)
    assert terms_of(species) == TERMS
    assert [own.date for own in species.about.credits] == ["2026-03-01", "2026-01-23", "2026-02-03"]
    assert f"{CRESS}\t-\t{species.about.version}\tadded" in cegn("list").stdout
    assert sorted(path for path, _ in hosts.asked) == sorted(GOOD)
    usual = {"Host", "User-Agent", "Accept", "Accept-Encoding", "Connection"}
    assert all(set(headers) <= usual for _, headers in hosts.asked)
    assert cegn("remove", CRESS).exit_code == 0
    assert on_disk() == {}
    assert "not installed" in cegn("remove", CRESS).stderr
    assert "built in" in cegn("remove", "human").stderr


def test_a_folder_gives_the_same_offline_however_its_files_are_packed(hosts, tmp_path):
    add_species(CRESS)
    downloaded, hosts.asked = on_disk(), []
    remove_species(CRESS)
    files = {
        GENES: gzip.decompress(GOOD[GENES]),
        "tair.gaf": gzip.decompress(GOOD[GAF]).replace(b"\n", b"\r\n"),
        f"{OBO}.gz": gzip.compress(ONTOLOGY),
    }
    assert cegn("add", CRESS, "--from", folder_of(files, tmp_path / "files")).exit_code == 0
    assert (on_disk(), hosts.asked) == (downloaded, [])


def stalls(request):
    send(request, b"format", 100)
    request.server.release.wait(60)


FAULTS = {
    "refused": (OBO, 403, "status 403"),
    "gone": (GAF, 404, "status 404"),
    "overloaded": (GENES, 503, "status 503"),
    **{f"page for {Path(path).name}": (path, PAGE, "is a web page") for path in GOOD},
    **{f"empty {Path(path).name}": (path, b"", "is damaged") for path in GOOD},
    **{f"noise in {Path(path).name}": (path, bytes(range(256)), "is damaged") for path in GOOD},
    "cut": (OBO, lambda request: send(request, ONTOLOGY[:50], len(ONTOLOGY)), "cut short"),
    "cut gzip of no length": (GAF, lambda request: send(request, GOOD[GAF][:-20]), "is damaged"),
    "cut text of no length": (
        OBO,
        lambda request: send(request, ONTOLOGY.rpartition(b"[Term]")[0]),
        "is damaged",
    ),
    "silent": (GENES, held_back(GOOD[GENES]), "silent for 1 s"),
    "stalled": (OBO, stalls, "silent for 1 s"),
    "large": (OBO, lambda request: send(request, b"x" * 70_000, 10**10), "larger than 0.2 MB"),
    "large of no length": (OBO, lambda request: send(request, b"x" * 10**6), "larger than 0.2 MB"),
    "swapped": (GENES, GOOD[GAF], "is not NCBI's gene_info"),
    "namesakes in another species": (
        GAF,
        gaf(4577, ("UniProtKB", "P1", "NAC001", "", "GO:2", "")),
        "name no gene",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failed_update_says_why_and_changes_nothing(hosts, fault, monkeypatch):
    add_species(CRESS)
    before, (path, answer, message) = on_disk(), FAULTS[fault]
    hosts.files[path] = answer
    monkeypatch.setenv("CEGN_DOWNLOAD_TIMEOUT", "1" if "silent" in message else "60")
    monkeypatch.setenv("CEGN_DOWNLOAD_MB", "0.2")
    failed = cegn("add", CRESS)
    assert failed.exit_code == 2
    assert message in failed.stderr.splitlines()[-1]
    assert Path(path).name in failed.stderr.splitlines()[-1] or "name no" in message
    assert on_disk() == before


def test_a_host_that_is_down_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("CEGN_SPECIES_DIR", str(tmp_path))
    monkeypatch.setenv("CEGN_DOWNLOAD_TIMEOUT", "1")
    with pytest.raises(InputError, match=r"127\.0\.0\.1.*(not be reached|silent)"):
        add_species("fly")
    assert on_disk() == {}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("", "not a species' name"),
        ("../up here", "not a species' name"),
        ("Arabidopsis taliana", f"Did you mean {CRESS}"),
    ],
)
def test_an_unknown_name_asks_no_host(hosts, name, message):
    with pytest.raises(InputError, match=message):
        add_species(name)
    assert hosts.asked == []


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "has no Arabidopsis_thaliana.gene_info"),
        ({GENES: GOOD[GENES], GAF: GOOD[GAF]}, "but not go-basic.obo"),
        ({"a.gaf": b"", "b.gaf": b""}, "Leave only the one"),
        ({GENES: gene_info(*[(9606, n, f"A{n}", "-", "-", "-") for n in (1, 2)])}, "Homo sapiens"),
    ],
)
def test_a_wrong_folder_is_refused(hosts, tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        add_species(CRESS, folder_of(files, tmp_path / "files"))
    assert on_disk() == {}


def test_one_is_added_at_a_time_and_what_a_killed_one_left_goes(hosts):
    (added_folder() / ".adding").mkdir(parents=True)
    (added_folder() / ".adding" / "half.gz").touch()
    with FileLock(added_folder() / ".lock"), pytest.raises(InputError, match="Wait"):
        add_species(CRESS)
    add_species(CRESS)
    assert list(on_disk()) == ["Arabidopsis_thaliana.zip"]


def test_a_species_without_its_own_file_comes_out_of_its_groups(hosts):
    hosts.files["/ncbi/Plants/All_Plants.gene_info.gz"] = gene_info(
        *[(3702, n, f"A{n}", "-", "-", "-") for n in (1, 2, 3)],
        *[(4081, n, f"A{n - 3}", "-", "-", "-") for n in (4, 5)],
    )
    hosts.files["/go/annotations/gaf/SOLLC-uniprot.gaf.gz"] = gaf(
        4081, ("UniProtKB", "P1", "A1", "", "GO:1", "")
    )
    assert "2 genes" in add_species("tomato")
    assert terms_of(species_named("tomato")) == {"growth (GO:1)": {"4"}}


def test_each_listed_species_is_found_by_each_of_its_names():
    for organism in organisms():
        assert organism_named(organism.name.upper()) == organism
        assert organism_named(organism.common or organism.name) == organism
    assert organism_named("dog").gene_info == "Canis_familiaris.gene_info"
