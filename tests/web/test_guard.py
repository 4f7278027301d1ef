"""Every callback, button and route, tried by people who may not use it.

A new one fails `test_everything_has_a_probe` until it is given a probe here.
"""

import io
import os
import shutil
import zipfile
from types import SimpleNamespace

import psutil
import pytest
from dash import DiskcacheManager

from benchmarks.client import callback_name
from callbacks.actions import ACTIONS
from cegn_dash.model.options import EXPORT_NAMES
from cegn_dash.storage.disk import remove
from cegn_dash.storage.schema import Record, Sharing
from cegn_dash.web import ids
from cegn_dash.web.components.sample_pairs import pairing_of, proposals_key
from cegn_dash.web.navigation import SCREENS
from cegn_dash.workspace import jobs, species_job
from cegn_dash.workspace.access import sharing
from cegn_dash.workspace.projects import edits, named_analyses
from cegn_dash.workspace.projects.drops import drop_folder, receive
from cegn_dash.workspace.workspace import Workspace
from tests.editing import drop, undo, work, write_note
from tests.web.rig import contents


def draw_everything(tab, it):
    answers = [tab.go(it.id, screen).draw() for screen in SCREENS]
    tab.pathname, tab.search = tab.prefix, f"?rename={it.id}&delete={it.id}"
    return [*answers, tab.draw()]


CALLBACKS = {
    "url.pathname": draw_everything,
    "option.value": lambda tab, it: [tab.choose("power", 7), tab.choose("deep_split", 1)],
    "switch.checked": lambda tab, it: [
        tab.call("switch.checked", False, ids.option("prune") | {"type": "switch"})
    ],
    "reading.value": lambda tab, it: [
        tab.call("reading.value", "Other", ids.reading("set_name", it.file))
    ],
    "option.typed": lambda tab, it: [tab.call("option.typed", {"text": "7"}, ids.option("power"))],
    "reading.typed": lambda tab, it: [
        tab.call("reading.typed", {"text": "Other"}, ids.reading("set_name", it.file))
    ],
    "gene-search.searchValue": lambda tab, it: [tab.call("gene-search.searchValue", "gene1")],
    "gene-search.value": lambda tab, it: [tab.call("gene-search.value", {"text": "secretgene1"})],
    "launch.data": lambda tab, it: [tab.call("launch.data", {"project": it.id, "job": it.job})],
    "poll.n_intervals": lambda tab, it: [tab.call("poll.n_intervals", 4)],
}

BUTTONS = {
    "rename": lambda tab, it: [tab.press("rename", it.id, name="Mine")],
    "duplicate": lambda tab, it: [tab.press("duplicate", it.id)],
    "delete": lambda tab, it: [tab.press("delete", it.id)],
    "remove-file": lambda tab, it: [tab.press("remove-file", it.file)],
    "add-collection": lambda tab, it: [tab.press("add-collection", collection="terms.gmt")],
    "exclude": lambda tab, it: [tab.press("exclude", "SecretLeft_3")],
    "accept-pairs": lambda tab, it: [tab.press("accept-pairs", it.proposals)],
    "forget-pairs": lambda tab, it: [tab.press("forget-pairs")],
    "start": lambda tab, it: [tab.press("start", kind) for kind in ("run", "scan", "resample")],
    "cancel": lambda tab, it: [tab.press("cancel")],
    "dismiss": lambda tab, it: [tab.press("dismiss")],
    "save": lambda tab, it: [tab.press("save", it.result, **{"new-name": "Mine"})],
    "rename-analysis": lambda tab, it: [tab.press("rename-analysis", it.saved, name="Mine")],
    "restore": lambda tab, it: [tab.press("restore", it.saved)],
    "forget": lambda tab, it: [tab.press("forget", it.saved)],
    "go-back": lambda tab, it: [tab.press("go-back", it.saved)],
    "go-back-to-job": lambda tab, it: [tab.press("go-back-to-job")],
    "show-evidence": lambda tab, it: [tab.press("show-evidence", it.evidence)],
    "forget-evidence": lambda tab, it: [tab.press("forget-evidence", it.evidence)],
    "use-file": lambda tab, it: [tab.press("use-file", it.unused)],
    "add-part": lambda tab, it: [tab.press("add-part", it.bundle)],
    "undo": lambda tab, it: [tab.press("undo", it.step)],
    "redo": lambda tab, it: [tab.press("redo", it.undone)],
    "clear-history": lambda tab, it: [tab.press("clear-history")],
    "delete-note": lambda tab, it: [tab.press("delete-note", it.note)],
    "share": lambda tab, it: [tab.press("share", "edit", member="eve")],
    "unshare": lambda tab, it: [tab.press("unshare", "bob")],
    "link": lambda tab, it: [tab.press("link", key) for key in ("revoke", "make")],
    "publish": lambda tab, it: [tab.press("publish", "yes")],
}
FOR_OWNERS = ("delete", "share", "unshare", "link", "publish")

EXPORTS = [*EXPORT_NAMES, "report", "tables", "config", "module-network", "archive"]
ROUTES = {
    "cegn.upload": lambda tab, it: [
        tab.request("PUT", f"upload/{it.id}?name=mine.csv", data=b"sample,age\na,1\n"),
        tab.request("PUT", f"upload/{it.id}?name=mine.csv&drop=0123abcd", data=b"a"),
    ],
    "cegn.finish_upload": lambda tab, it: [tab.request("POST", f"upload/{it.id}?drop=abcd0123")],
    "cegn.save_note": lambda tab, it: [
        tab.request(
            "POST",
            f"note/{it.id}",
            json={
                "note": it.note,
                "field": "name",
                "text": "Mine",
                "result": it.result,
                "color": "blue",
            },
        )
    ],
    "downloads.table": lambda tab, it: [
        tab.request("GET", f"download/{it.id}/{name}.csv?result={it.result}")
        for name in ("modules", "left_out")
    ],
    "downloads.figure_data": lambda tab, it: [
        tab.request("GET", f"download/{it.id}/figure/gene_tree.csv")
    ],
    "downloads.export": lambda tab, it: [
        tab.request("GET", f"download/{it.id}/export/{kind}") for kind in it.exports
    ],
    "login.follow_link": lambda tab, it: [
        tab.request("GET", f"s/{it.id}/{token}") for token in ("0" * 48, "None", "é")
    ],
}
PROBES = CALLBACKS | BUTTONS | ROUTES
READS = (
    "url.pathname",
    "gene-search.searchValue",
    "gene-search.value",
    "downloads.table",
    "downloads.figure_data",
    "downloads.export",
)
WRITES = [name for name in PROBES if name not in (*READS, "poll.n_intervals", "login.follow_link")]

FOR_OWN_MACHINE = {
    "add-species": lambda tab: tab.press("add-species", species="fly"),
    "remove-species": lambda tab: tab.press("remove-species", "Mus musculus"),
    "dismiss-species": lambda tab: tab.press("dismiss-species"),
    "species-poll.n_intervals": lambda tab: tab.call("species-poll.n_intervals", 1),
}
MAKE_PROJECTS = {"new", "example", "cegn.import_archive"}
NAME_NO_PROJECT = {
    "cegn.health",
    "login.sign_in",
    "login.sign_out",
    "_dash_assets.static",
    "/_dash-component-suites/<string:package_name>/<path:fingerprinted_path>",
    "/_dash-layout",
    "/_dash-dependencies",
    "/_reload-hash",
    "/_favicon.ico",
    "/",
    "/<path:path>",
}
LEAD_TO_PROBES = {"/_dash-update-component", "press.data"}


@pytest.fixture
def launched(monkeypatch):
    """The jobs for which a process would have been started."""
    started = []
    monkeypatch.setattr(DiskcacheManager, "call_job_fn", lambda *call: started.append(call[3]))
    return started


def furnish(site, project):
    """Give a project everything that a probe could read or change."""
    (site.workspace.folder / "gene-sets").mkdir(exist_ok=True)
    (site.workspace.folder / "gene-sets" / "terms.gmt").write_text("term\t\tA\tB\n")
    saved = project.read().current.result
    named_analyses.save(project, saved, "Secret analysis")
    work(site.workspace, project, "resample", bootstraps=0, network_resamples=20)
    write_note(project, "blue", name="Secret name")
    edits.set_options(project, {"min_module_size": 25})
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w") as archive:
        for name in ("a.csv", "b.csv"):
            archive.writestr(name, f"sample,{name[0]},group\nSecretLeft_1,1,x\nSecretLeft_2b,2,y\n")
    drop(project, {"sheets.zip": bundle.getvalue()})
    for name, value in {"worksheet": "a.csv", "role": "sheet"}.items():
        edits.set_reading(project, project.read().setup.files[-1].id, name, value)
    edits.set_options(project, {"match_sample": ["SecretLeft_4="]})
    drop(project, {"Secret.gmt": "term\t\tA\tB\n"})
    undo(project)
    receive(drop_folder(project, "abcd0123"), "waiting.gmt", io.BytesIO(b"a"), 1)
    sharing.set_member(project, "bob", "view")
    sharing.set_link(project, wanted=True)
    record = project.read()
    return SimpleNamespace(
        id=project.id,
        file=record.setup.files[0].id,
        result=record.current.result,
        saved=saved,
        proposals=proposals_key(pairing_of(project.reader(record.setup))),
        bundle=record.setup.files[-1].id,
        unused=record.unused_files[0].id,
        evidence=record.evidence[0].id,
        note=record.notes[0].id,
        step=record.history[-1].id,
        undone=record.undone[-1].id,
        link=f"s/{project.id}/{record.sharing.link}",
        job=jobs.submit(project, "run").id,
        exports=["gmt"],
    )


def project_of_eve(site):
    return site.workspace.create(Record(name="Hers", sharing=Sharing(owner="eve")))


def state(site):
    return [contents(project) for project, _ in site.workspace.projects()]


def probe(name, tab, it):
    answers = PROBES[name](tab.go(it.id, "modules"), it)
    assert all(answer.status_code < 500 for answer in answers), name
    return " ".join(answer.text for answer in answers)


def test_everything_has_a_probe(site):
    callbacks = [callback_name(callback) for callback in site.tab().callbacks]
    routes = [rule.endpoint for rule in site.app.server.url_map.iter_rules()]
    known = [*PROBES, *FOR_OWN_MACHINE, *MAKE_PROJECTS, *NAME_NO_PROJECT, *LEAD_TO_PROBES]
    assert sorted([*callbacks, *ACTIONS, *routes]) == sorted(known)


def test_each_probe_works_for_the_owner(site, launched, tmp_path):
    """Otherwise a refusal would prove nothing."""
    ann, it = site.tab("ann"), furnish(site, site.project)
    shutil.copytree(site.project.folder, tmp_path / "furnished")
    for name in [*READS, *WRITES]:
        before = state(site)
        answers = probe(name, ann, it)
        assert "sendNotifications" not in answers, name
        assert "Secret" in answers if name in READS else state(site) != before, name
        remove(site.project.folder)
        shutil.copytree(tmp_path / "furnished", site.project.folder)
    assert len(launched) == 1


@pytest.mark.parametrize(
    "who", ["nobody", "another user", "a former member", "a revoked link", "another link", "demo"]
)
def test_a_stranger_sees_and_changes_nothing(serve, who, launched, monkeypatch):
    monkeypatch.setattr(Workspace, "publish_example", lambda _: None)
    site = serve(demo=who == "demo")
    it = furnish(site, site.project)
    it.exports = EXPORTS
    tab = site.tab({"another user": "eve", "a former member": "bob"}.get(who))
    if who == "a former member":
        sharing.set_member(site.project, "bob", None)
    elif who == "a revoked link":
        tab.request("GET", it.link)
        assert "Secret" in tab.draw().text
        site.tab("ann").press("link", "revoke")
        assert tab.request("GET", it.link).status_code == 404
    elif who == "another link":
        other = project_of_eve(site)
        sharing.set_link(other, wanted=True)
        token = other.read().sharing.link
        assert tab.request("GET", f"s/{other.id}/{token}").ok
        assert tab.request("GET", f"s/{it.id}/{token}").status_code == 404
    before = state(site)
    for name in PROBES:
        answers = probe(name, tab, it)
        assert "Secret" not in answers, name
        assert it.job not in answers, name
        assert (state(site), launched) == (before, []), name


@pytest.mark.parametrize("who", ["a viewer", "a link holder", "a visitor of the demo"])
def test_a_reader_sees_but_changes_nothing(serve, who, launched, monkeypatch):
    monkeypatch.setattr(Workspace, "publish_example", lambda _: None)
    site = serve(demo=who == "a visitor of the demo")
    it = furnish(site, site.project)
    tab = site.tab("bob" if who == "a viewer" else None)
    if who == "a link holder":
        tab.request("GET", it.link)
    elif who == "a visitor of the demo":
        sharing.set_published(site.project, wanted=True)
    before = state(site)
    for name in PROBES:
        answers = probe(name, tab, it)
        assert "Secret" in answers or name not in READS, name
        assert site.project.read().sharing.link not in answers, name
        assert (state(site), launched) == (before, []), name
    for kind in ("archive", "r", "figures"):
        assert tab.request("GET", f"download/{it.id}/export/{kind}").status_code == 403


def test_an_editor_cannot_share_publish_or_delete(site):
    it = furnish(site, site.project)
    sharing.set_member(site.project, "eve", "edit")
    eve, before = site.tab("eve"), state(site)
    for name in FOR_OWNERS:
        assert "Only the project's owner" in probe(name, eve, it)
        assert state(site) == before
    assert site.project.read().sharing.link not in probe("url.pathname", eve, it)
    probe("rename", eve, it)
    assert site.project.read().name == "Mine"


def test_keys_of_another_project_mean_nothing_in_ones_own(site, launched):
    it = furnish(site, site.project)
    own = project_of_eve(site)
    eve, before = site.tab("eve"), contents(site.project)
    it.id = own.id
    for name in ("downloads.table", "cegn.save_note", "reading.value", "restore", "launch.data"):
        assert "Secret" not in probe(name, eve, it), name
    assert "Secret" not in eve.go(own.id, "modules", f"?result={it.result}").draw().text
    assert (contents(site.project), launched) == (before, [])


def test_only_users_can_make_projects(site):
    archive = site.tab("ann").request("GET", f"download/{site.project.id}/export/archive").content
    for name, owners in ((None, ["ann"]), ("eve", ["ann", "eve", "eve", "eve"])):
        tab = site.tab(name)
        tab.press("new")
        tab.press("example")
        tab.request("PUT", "import", data=archive)
        assert sorted(record.sharing.owner for _, record in site.workspace.projects()) == owners


@pytest.mark.parametrize("who", ["a user", "nobody", "a visitor of the demo"])
def test_nobody_changes_the_species_of_a_server(serve, who, monkeypatch):
    monkeypatch.setattr(Workspace, "publish_example", lambda _: None)
    demo = who == "a visitor of the demo"
    site = serve(demo=demo, accounts=not demo)
    tab = site.tab("ann" if who == "a user" else None)
    job = species_job.SpeciesJob(
        name="Secret", pid=os.getpid(), born=psutil.Process().create_time()
    )
    (site.workspace.folder / "cache" / "species-job.json").write_text(job.model_dump_json())
    for name, ask in FOR_OWN_MACHINE.items():
        answer = ask(tab).text
        assert "only the administrator" in answer or name.endswith("n_intervals"), name
        assert "Secret" not in answer, name
    assert species_job.current(site.workspace) == job


def test_a_job_is_launched_once_and_without_the_users_cookies(site, monkeypatch):
    calls = []
    monkeypatch.setattr(DiskcacheManager, "call_job_fn", lambda *call: calls.append(call[3:]))
    ann = site.tab("ann")
    launch = ann.start("rebuild")
    ann.call("launch.data", launch)
    assert calls == [([{"project": site.project.id, "job": launch["job"]}], {})]
    monkeypatch.setattr(jobs.state, "RELAUNCH_SECONDS", -1)
    ann.call("launch.data", launch)
    assert len(calls) == 2
