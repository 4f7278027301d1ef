import threading
import tracemalloc

import pandas as pd
import pytest
from click.testing import CliRunner

from cegn_dash import api
from cegn_dash.cli import main
from cegn_dash.model.errors import Cancelled, InputError
from cegn_dash.model.parameters import Resampling
from cegn_dash.pipeline.runner import Runner
from cegn_dash.pipeline.store import Scratch, Store
from cegn_dash.resampling import run as module
from cegn_dash.resampling.bootstrap import Bootstrap
from cegn_dash.resampling.run import ResamplingRun, side_by_side

ALL = {
    "bootstraps": 4,
    "set_bootstraps": 2,
    "size_bootstraps": 1,
    "permutations": 3,
    "preservation_permutations": 3,
    "network_resamples": 100,
}


@pytest.fixture(scope="module")
def weak(planted):
    return {name: planted(name, 20, (0.4, 0.9)) for name in "AB"}


@pytest.fixture(scope="module")
def result(run, weak):
    return run(weak)


@pytest.fixture
def computed(monkeypatch):
    """The numbers of the bootstraps that are computed, as they are."""
    numbers, replicate = [], Bootstrap.replicate

    def counting(self, number):
        labels = replicate(self, number)
        numbers.append(number)
        return labels

    monkeypatch.setattr(Bootstrap, "replicate", counting)
    return numbers


def evidence(result, store=None, progress=lambda *_: None, **counts):
    return ResamplingRun(result, Resampling(**counts), Runner(store or Scratch(), progress))


def assert_same(first, second):
    assert first.evidence.keys() == second.evidence.keys()
    for name, table in first.evidence.items():
        pd.testing.assert_frame_equal(table, second.evidence[name], check_exact=True)


def test_the_evidence_does_not_depend_on_the_number_of_workers(result, monkeypatch):
    one_by_one = evidence(result, **ALL).gather(budget=1)
    monkeypatch.setattr(module, "THREADS", 5)
    assert_same(one_by_one, evidence(result, **ALL).gather())
    assert len(one_by_one.evidence) == 11


def test_another_seed_gives_other_replicates(result, tmp_path):
    runs = [evidence(result, Store(tmp_path), bootstraps=3, seed=k).gather() for k in (1, 2)]
    first, second = (found.evidence["stability_scores"] for found in runs)
    assert not first.equals(second)


def test_a_run_is_extended_without_repeating_a_replicate(result, tmp_path, computed):
    store = Store(tmp_path)
    whole = evidence(result, store, bootstraps=10).seconds
    evidence(result, store, bootstraps=4).gather()
    longer = evidence(result, store, bootstraps=10)
    assert longer.seconds == pytest.approx(0.6 * whole)
    extended = longer.gather()
    assert sorted(computed) == list(range(10))
    assert_same(extended, evidence(result, bootstraps=10).gather())


@pytest.mark.parametrize("budget", [1, None])
def test_a_cancelled_run_stops_and_resumes(result, tmp_path, computed, monkeypatch, budget):
    def cancel(_label, share):
        if share >= 0.2:
            raise Cancelled

    monkeypatch.setattr(module, "THREADS", 2)
    threads = threading.active_count()
    with pytest.raises(Cancelled) as still_held:
        evidence(result, Store(tmp_path), cancel, bootstraps=15).gather(budget=budget)
    assert threading.active_count() == threads, still_held
    assert 3 <= len(computed) < 15
    resumed = evidence(result, Store(tmp_path), bootstraps=15).gather()
    assert sorted(computed) == list(range(15))
    assert_same(resumed, evidence(result, bootstraps=15).gather())


def test_a_long_replicate_can_be_cancelled_midway(result, computed):
    reports = []

    def cancel(_label, share):
        reports.append(share)
        if len(reports) > 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        evidence(result, progress=cancel, bootstraps=5).gather(budget=1)
    assert computed == []


def test_a_partial_result_is_that_of_a_shorter_run(result, monkeypatch):
    monkeypatch.setattr(module, "PARTIAL_SECONDS", 0)
    partial = []
    evidence(result, size_bootstraps=3).gather(partial.append)
    assert [found.parameters.resampling.size_bootstraps for found in partial] == [2, 3]
    assert_same(partial[0], evidence(result, size_bootstraps=2).gather())


@pytest.mark.parametrize(
    "change",
    [
        {"min_module_size": 8},
        {"power": 6},
        {"set_settings": {"A": {"deep_split": 4, "min_module_size": 5}}},
    ],
)
def test_replicates_of_other_settings_are_never_reused(run, weak, tmp_path, change):
    run(weak, cache_dir=tmp_path, **ALL)
    assert_same(run(weak, cache_dir=tmp_path, **ALL, **change), run(weak, **ALL, **change))


@pytest.mark.parametrize(("fitting", "workers"), [(0.5, 1), (2, 1), (3, 3), (100, 4)])
def test_no_more_replicates_run_at_once_than_cores_and_budget_allow(
    result, monkeypatch, fitting, workers
):
    monkeypatch.setattr(module, "THREADS", 4)
    planned = evidence(result, bootstraps=1)
    [resampler], together = planned.resamplers, threading.Barrier(workers, timeout=60)
    budget = int(fitting * resampler.memory)

    def work(_):
        together.wait()
        return threading.get_ident()

    assert len(set(side_by_side(resampler, work, range(12), budget))) == workers
    assert planned.memory(budget) == workers * resampler.memory


@pytest.mark.parametrize("option", ["bootstraps", "permutations", "preservation_permutations"])
def test_a_replicate_stays_within_the_memory_that_it_declares(run, option):
    study = api.simulate(genes=1200, blocks=2)
    [resampler] = evidence(run(study.sets), **{option: 1}).resamplers
    resampler.set_up()
    resampler.replicate(0)  # Loads the compiled kernels.
    tracemalloc.start()
    list(side_by_side(resampler, resampler.replicate, [1], 1 << 40))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= resampler.memory


def test_a_replicate_that_cannot_fit_is_refused(result, monkeypatch):
    monkeypatch.setattr(module, "usable_memory", lambda: 1000)
    with pytest.raises(InputError, match=r"`bootstraps` needs .* `top_genes`"):
        evidence(result, bootstraps=1).gather()


@pytest.mark.parametrize(
    ("option", "more"),
    [
        ("permutations", {"use_set": ["A"]}),
        ("permutations", {"consensus": "generalised"}),
        ("set_bootstraps", {"use_set": ["A"]}),
        ("preservation_permutations", {"use_set": ["A"]}),
        ("network_resamples", {"use_set": ["A"]}),
        ("finder_bootstraps", {}),
        ("size_bootstraps", {"exclude_sample": [f"A{k}" for k in range(11)]}),
    ],
)
def test_resampling_that_the_design_rules_out_is_refused_by_name(run, weak, option, more):
    with pytest.raises(InputError, match=f"`{option}`"):
        run(weak, **{option: 2}, **more)


def test_resampling_that_lacks_modules_is_skipped_with_a_warning(run, weak):
    result = run(weak, min_module_size=190, pam="off", cut="static", cut_height=0.5, **ALL)
    assert list(result.evidence) == ["module_preservation"]
    assert result.evidence["module_preservation"].empty
    assert sum(notice.code == "not-resampled" for notice in result.notices) == 5


def test_the_command_says_how_long_it_will_take_and_writes_every_table(weak, tmp_path):
    arguments = ["run", "--out", str(tmp_path / "out"), "--power", "12", "--report"]
    for name, frame in weak.items():
        frame.to_csv(tmp_path / f"{name}.csv", index_label="gene")
        arguments += ["--set", f"{name}={tmp_path / name}.csv"]
    arguments += [f"--{name.replace('_', '-')}={count}" for name, count in ALL.items()]
    outcome = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert "Resampling will take roughly" in outcome.output
    begins = {
        "stability": "color,size,h_index,h_index_jaccard,random_h_index,",
        "module_preservation": "reference,test,color,size,z_summary,median_rank,",
    }
    others = "stability_scores gene_stability stability_by_set stability_by_size permutation_test"
    others += " size_test chance_sizes network_test pair_intervals"
    for name in [*begins, *others.split()]:
        header = ",".join(pd.read_csv(tmp_path / "out" / f"{name}.csv").columns)
        assert header.startswith(begins.get(name, ""))
