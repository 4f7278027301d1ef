import logging
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cegn_dash.cli import main
from cegn_dash.model.errors import InputError
from cegn_dash.settings import Settings
from cegn_dash.web.attempts import ATTEMPTS
from cegn_dash.workspace import jobs
from cegn_dash.workspace.access import sharing
from tests.web.rig import PASSWORD, ROOT, run


def sees(tab):
    return "Secret" in tab.draw().text


def cegn(site, *arguments, typed=None):
    command = [*arguments, "--data-dir", str(site.workspace.folder)]
    return CliRunner().invoke(main, command, input=typed)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8050", "Origin": "http://localhost:8050"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Host": "elsewhere.example"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"X-Forwarded-For": "192.0.2.1"}, 403),
        ({"X-Forwarded-For": "127.0.0.1"}, 403),
    ],
)
def test_a_laptop_answers_only_its_own_pages(serve, headers, status):
    site = serve(accounts=False)
    path = f"download/{site.project.id}/modules.csv"
    assert site.tab().request("GET", path, headers=headers).status_code == status


def test_gunicorn_without_its_config_serves_nobody_beyond_loopback(serve):
    client = serve(accounts=False).app.server.test_client()
    bound = {"gunicorn.socket": None, "SERVER_NAME": "0.0.0.0"}
    with client.get("/", environ_overrides=bound) as answer:
        assert (answer.status_code, "cegn user add" in answer.text) == (403, True)


def test_serve_refuses_to_listen_beyond_loopback_without_accounts(tmp_path):
    done = CliRunner().invoke(main, ["serve", "--host", "0.0.0.0", "--data-dir", str(tmp_path)])
    assert (done.exit_code, "cegn user add" in done.output) == (2, True)


def test_gunicorn_refuses_to_listen_beyond_loopback_without_accounts(tmp_path, monkeypatch):
    monkeypatch.setenv("CEGN_DATA_DIR", str(tmp_path))
    command = [sys.executable, "-m", "gunicorn", "--bind", "0.0.0.0:0", "app:server"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (done.returncode, "cegn user add" in done.stderr) == (1, True)
    assert "Listening at" not in done.stderr


def test_accounts_are_made_changed_and_removed_by_command(serve):
    site = serve(accounts=False)
    assert "at least 10" in cegn(site, "user", "add", "Ann", typed="short\n").output
    assert cegn(site, "user", "add", "Ann", typed=f"{PASSWORD}\n").exit_code == 0
    assert "already" in cegn(site, "user", "add", "ann", typed=f"{PASSWORD}\n").output
    assert cegn(site, "user", "list").output.split()[0] == "ann"
    assert PASSWORD not in site.workspace.accounts.path.read_text()
    ann = site.tab("ann")
    assert (sees(ann), sees(site.tab())) == (True, False)

    cegn(site, "user", "passwd", "ann", typed="another password\n")
    assert not sees(ann)
    assert ann.sign_in("ann", PASSWORD).status_code == 403
    ann.sign_in(" ANN ", "another password")
    assert sees(ann)

    cegn(site, "user", "remove", "ann")
    assert not sees(ann)
    cegn(site, "user", "add", "ann", typed=f"{PASSWORD}\n")
    namesake = site.tab("ann")
    assert not sees(namesake)
    cegn(site, "project", "give", site.project.id, "ann")
    assert sees(namesake)


def test_attempts_to_sign_in_are_limited(site):
    tab = site.tab()
    allowed = ATTEMPTS["name and address"].amount
    assert [tab.sign_in("ann", "a guess").status_code for _ in range(allowed)] == [403] * allowed
    assert tab.sign_in("ann", PASSWORD).status_code == 429
    assert tab.sign_in("bob", PASSWORD).status_code == 302
    elsewhere = site.tab(headers={"X-Forwarded-For": "192.0.2.1"})
    assert elsewhere.sign_in("ann", PASSWORD).status_code == 302


@pytest.mark.parametrize(
    ("proxies", "forwarded", "counted"),
    [
        ("127.0.0.1", "192.0.2.1", "192.0.2.1"),
        ("127.0.0.1", "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        ("127.0.0.1", '"192.0.2.9, 192.0.2.1', "192.0.2.1"),
        ("192.0.2.0/24", "192.0.2.1", "127.0.0.1"),
    ],
)
def test_only_the_address_that_a_trusted_proxy_added_is_believed(
    serve, caplog, proxies, forwarded, counted
):
    tab = serve(trusted_proxies=proxies).tab(headers={"X-Forwarded-For": forwarded})
    with caplog.at_level(logging.INFO, "cegn"):
        tab.sign_in("ann", "a guess")
    assert f"failed to sign in from '{counted}'" in caplog.text


@pytest.mark.parametrize(
    ("proxies", "forwarded", "believed"),
    [("127.0.0.1", "192.0.2.1", True), ("192.0.2.1", "192.0.2.1", False)],
)
def test_a_user_header_is_judged_by_the_peer(serve, proxies, forwarded, believed):
    site = serve(user_header="X-User", trusted_proxies=proxies)
    assert sees(site.tab(headers={"X-User": "ann", "X-Forwarded-For": forwarded})) == believed


def test_a_cookie_that_is_set_over_plain_http_is_not_secure(site):
    assert "Secure" not in site.tab().sign_in("ann", PASSWORD).headers["Set-Cookie"].split("; ")


@pytest.mark.parametrize("proxies", ["127.0.0.1", "192.0.2.1"])
def test_the_cookie_is_kept_from_scripts_other_sites_and_plain_http(serve, proxies):
    site = serve(prefix="lab/cegn", trusted_proxies=proxies)
    tab = site.tab(headers={"X-Forwarded-Proto": "https"})
    flags = tab.sign_in("ann", PASSWORD).headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "Secure", "SameSite=Lax", "Path=/lab/cegn/"} <= set(flags)


def test_signing_out_forgets_the_user_and_their_links(site):
    sharing.set_link(site.project, wanted=True)
    eve = site.tab("eve")
    eve.request("GET", f"s/{site.project.id}/{site.project.read().sharing.link}")
    assert sees(eve)
    eve.request("POST", "logout")
    assert not sees(eve)


@pytest.mark.parametrize(
    ("settings", "name", "believed"),
    [
        ({"user_header": "X-User"}, "Ann", True),
        ({"user_header": "X-User"}, "bob", False),
        ({"user_header": "X-User"}, "", False),
        ({"user_header": "X-User", "trusted_proxies": "192.0.2.0/24"}, "ann", False),
        ({}, "ann", False),
    ],
)
def test_a_user_header_counts_only_if_configured_and_from_the_proxy(
    serve, settings, name, believed
):
    assert sees(serve(**settings).tab(headers={"X-User": name})) == believed


def test_the_quota_stops_uploads_copies_and_jobs_but_not_deleting(serve):
    site = serve(quota_gb=1e-4)
    ann, before = site.tab("ann"), site.project.read().setup
    answers = [
        ann.request("PUT", f"upload/{site.project.id}?name=more.csv", data=b"a,b\n1,2\n"),
        ann.request("PUT", "import", data=b"PK"),
        ann.press("duplicate", site.project.id),
        ann.press("start", "run"),
        ann.press("save", site.project.read().current.result, **{"new-name": "Kept"}),
    ]
    assert all("quota of 0.0001 GB" in answer.text for answer in answers)
    assert (site.project.read().setup, site.project.read().job) == (before, None)
    assert "quota" not in site.tab("bob").press("new").text
    ann.press("delete", site.project.id)
    assert "quota" not in ann.press("new").text


def test_an_upload_of_unknown_size_is_refused(site):
    answer = site.tab("ann").request("PUT", f"upload/{site.project.id}", data=iter([b"a,b"]))
    assert (answer.status_code, len(site.project.read().setup.files)) == (400, 3)


def test_the_log_says_who_ran_what_and_holds_no_data(site, caplog):
    ann = site.tab("ann")
    with caplog.at_level(logging.INFO, "cegn"):
        ann.request("PUT", f"upload/{site.project.id}?name=Secret.csv", data=b"sample,x\nSecret,1")
        ann.press("exclude", "SecretNobody")
        ann.press("start", "run")
        run(site.workspace, site.project)
    job = jobs.current(site.project, site.project.read())
    text = "\n".join(record.message for record in caplog.records if record.name == "cegn")
    assert "Secret" in job.message
    assert f"'ann' started job {job.id} (run) in project {site.project.id}" in text
    assert f"job {job.id} failed" in text
    assert "Secret" not in text


def test_a_bad_setting_is_refused_by_its_name(monkeypatch):
    monkeypatch.setenv("CEGN_TRUSTED_PROXIES", "the proxy")
    with pytest.raises(InputError, match="CEGN_TRUSTED_PROXIES"):
        Settings.load()


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "deployment.md").read_text()
    assert [name for name in Settings.model_fields if f"| `CEGN_{name.upper()}`" not in page] == []
