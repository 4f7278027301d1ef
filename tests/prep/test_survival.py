import numpy as np
import pandas as pd
import pytest

from cegn_dash.model.errors import InputError
from cegn_dash.prep.survival import outcomes, survival_columns

TIMES = [160, 54, 256.5, 0, 31, 900, 412, 77, 1203, 18, 640, 333]
EVENTS = [1, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0, 1]


def sheet(columns):
    return pd.DataFrame({name: list(map(str, cells)) for name, cells in columns.items()})


def coded(event, censored):
    return [event if happened else censored for happened in EVENTS]


def codes(notices):
    return [(notice.code, notice.level) for notice in notices]


@pytest.mark.parametrize(
    ("name", "time", "event", "happened", "censored"),
    [
        ("OS", "OS", "OS_event", "1", "0"),
        ("OS", "OS.time", "OS", "1.0", "0.0"),
        ("OS", "OS_MONTHS", "OS_STATUS", "1:DECEASED", "0:LIVING"),
        ("OS", "overall survival (days)", "dead", "yes", "no"),
        ("OS", "OStime", "OScensor", "event", "censored"),
        ("OS", "os_days:ch1", "alive:ch1", "No", "Yes"),
        ("PFS", "Progression-free survival (months)", "pfs_event", "TRUE", "FALSE"),
        ("PFS 2", "PFS2", "PFS2_event", "1", "0"),
        ("DFS", "DFS_MONTHS", "DFS_STATUS", "1:Recurred/Progressed", "0:DiseaseFree"),
        ("DSS", "DSS_MONTHS", "DSS_STATUS", "1:DEAD WITH TUMOR", "0:ALIVE OR DEAD TUMOR FREE"),
        ("RFS", "rfstime", "rfsstatus", "1", "0"),
        ("EFS", "EFS", "EFS censored", "FALSE", "TRUE"),
        ("relapse", "time_to_relapse", "relapse", "1", "0"),
        ("survival", "time", "status", "1", "0"),
        ("survival", "futime", "fustat", "1", "0"),
        ("survival", "survival_time", "vital_status", "Dead", "Alive"),
        ("survival", "SurvivalMonths", "survival_status", "1", "0"),
    ],
)
def test_the_usual_pairs_are_recognised(name, time, event, happened, censored):
    table = sheet({"age": TIMES[::-1], time: TIMES, event: coded(happened, censored)})
    (outcome,), (notice,) = outcomes(table, {})
    assert (outcome.name, outcome.time_column, outcome.event_column) == (name, time, event)
    assert (outcome.time.tolist(), outcome.event.tolist()) == (TIMES, EVENTS)
    assert notice.level == "info"
    assert f"'{event}', where '{happened.removesuffix('.0')}' counts as the event" in notice.message
    assert list(survival_columns(table, [outcome])) == [time, event]


@pytest.mark.parametrize(
    ("time", "event", "happened", "censored"),
    [
        ("time", "status", 2, 1),
        ("OS", "OS_event", 1, 2),
        ("OS", "OS_status", "yes", "no"),
        ("OS", "OS_status", "dead", "lost"),
        ("PFS", "PFS_CNSR", 0, 1),
        ("DFS", "disease_free", 0, 1),
        *[
            ("OS", event, 0, 1)
            for event in ("censor", "censored", "alive", "vital_status", "survival")
        ],
    ],
)
def test_an_unclear_direction_waits_for_the_user(time, event, happened, censored):
    table = sheet({time: TIMES, event: coded(happened, censored)})
    for declared in ({}, {"mine": f"{time},{event}"}):
        found, notices = outcomes(table, declared)
        assert (found, codes(notices)) == ([], [("survival-unclear", "warning")])
        assert f"{time},{event}:VALUE" in notices[0].remedy
    assert time in survival_columns(table, [])
    (outcome,), _ = outcomes(table, {"mine": f"{time},{event}:{happened}"})
    assert outcome.event.tolist() == EVENTS


@pytest.mark.parametrize(
    "columns",
    [
        {"time": TIMES, "status": coded("case", "control")},
        {"time": [0, 6, 24] * 4, "status": EVENTS},
        {"time": [0, 6, 24] * 4, "status": coded("dead", "alive")},
        {"time": list(range(30)) * 2, "status": [0] * 30 + [1] * 30},
        {"time": TIMES, "smoking_status": EVENTS},
        {"age_years": TIMES, "dead": EVENTS},
        {"cell_survival": TIMES, "EFS_score": TIMES, "OS": coded("Linux", "Windows")},
        {"OS": [], "OS_event": []},
    ],
)
def test_other_columns_are_not_taken_for_survival(columns):
    assert outcomes(sheet(columns), {}) == ([], [])
    assert survival_columns(sheet(columns), []) == {}


@pytest.mark.parametrize("time", ["OS", "PFS", "survival_days", "days_to_death"])
def test_a_censored_time_without_events_is_set_aside(time):
    table = sheet({time: TIMES, "age": TIMES})
    found, notices = outcomes(table, {})
    assert (found, codes(notices)) == ([], [("survival-no-event", "info")])
    assert survival_columns(table, found) == {time: "a censored time"}


@pytest.mark.parametrize(
    ("event", "tested"), [("OS_event", ["OS"]), ("dead", ["OS"]), ("event", [])]
)
def test_an_event_serves_only_its_own_time(event, tested):
    found, _ = outcomes(sheet({"PFS": TIMES, "OS": TIMES, event: EVENTS}), {})
    assert [outcome.name for outcome in found] == tested


def test_times_of_the_dead_alone_are_not_tested_unasked():
    dead = [time if event else "" for time, event in zip(TIMES, EVENTS, strict=True)]
    table = sheet({"days_to_death": dead, "vital_status": coded("Dead", "Alive")})
    found, notices = outcomes(table, {})
    assert (found, codes(notices)) == ([], [("survival-gaps", "warning")])
    found, notices = outcomes(table, {"OS": "days_to_death,vital_status"})
    assert codes(notices) == [("survival", "info"), ("survival-gaps", "warning")]
    table["days_to_last_follow_up"] = list(map(str, TIMES[::-1]))
    assert codes(outcomes(table, {})[1]) == [("survival-columns", "warning")]


def test_columns_that_agree_make_one_outcome_and_others_none():
    months = np.round(np.array(TIMES) / 30.4, 1)
    columns = {"OS_days": TIMES, "OS_months": months, "OS_event": EVENTS, "dead": EVENTS}
    found, _ = outcomes(sheet(columns), {})
    assert [outcome.time_column for outcome in found] == ["OS_days"]
    assert "OS_months" in survival_columns(sheet(columns), found)
    found, notices = outcomes(sheet(columns | {"dead": EVENTS[::-1]}), {})
    assert (found, codes(notices)) == ([], [("survival-columns", "warning")])


@pytest.mark.parametrize("declared", [{}, {"OS": "os,os_event:1"}])
@pytest.mark.parametrize("blank", ["", "NA", "[Not Available]"])
def test_unknown_cells_are_nan(blank, declared):
    table = sheet({"OS": [blank, *TIMES[1:]], "OS_event": [*EVENTS[:-1], blank]})
    (outcome,), _ = outcomes(table, declared)
    np.testing.assert_array_equal(outcome.time, [np.nan, *TIMES[1:]])
    np.testing.assert_array_equal(outcome.event, [*EVENTS[:-1], np.nan])


@pytest.mark.parametrize("value", ["", ":1", ":deceased", ":1:DECEASED"])
def test_declared_names_may_hold_commas_and_colons(value):
    table = sheet({"Seen, days": TIMES, "End, why:ch1": coded("1:DECEASED", "0:LIVING")})
    (outcome,), _ = outcomes(table, {"mine": f"seen, DAYS, end, why:ch1{value}"})
    assert (outcome.time_column, outcome.event.tolist()) == ("Seen, days", EVENTS)


def test_none_switches_an_outcome_off_but_its_time_stays_censored():
    table = sheet({"OS": TIMES, "OS_event": EVENTS})
    assert outcomes(table, {"os": "None"}) == ([], [])
    assert list(survival_columns(table, [])) == ["OS"]


@pytest.mark.parametrize("cell", ["-3", "12+"])
def test_a_bad_time_is_an_error_if_declared_and_else_a_warning(cell):
    table = sheet({"OS": [cell, *TIMES[1:]], "OS_event": EVENTS})
    found, notices = outcomes(table, {})
    assert (found, codes(notices)) == ([], [("survival-times", "warning")])
    with pytest.raises(InputError, match="from 'OS', which has") as error:
        outcomes(table, {"OS": "OS,OS_event"})
    assert cell in str(error.value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("OS", "TIME,EVENT"),
        ("OS,OS", "both the time and the event"),
        ("OS,gone:1", "names 'gone'"),
        ("gone,OS_event", "names 'gone'"),
        ("OS,OS_event:2", "has '0', '1'"),
        ("OS,OS_event:", "has '0', '1'"),
        ("none", "not a recognised outcome"),
    ],
)
def test_a_bad_declaration_says_what_is_wrong(text, said):
    with pytest.raises(InputError, match=said):
        outcomes(sheet({"OS": TIMES, "OS_event": EVENTS}), {"mine": text})
