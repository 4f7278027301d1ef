import shutil
from itertools import count

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal
from threadpoolctl import threadpool_info

from cegn_dash import Cancelled, read_study, run
from cegn_dash.pipeline.runner import Given, NotStored, Runner, Stage
from cegn_dash.pipeline.store import Store


@pytest.fixture(scope="module")
def study(sets):
    return read_study(sets)


@pytest.fixture(scope="module")
def first(study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stages")
    return run(study, power=8, cache_dir=folder), folder


@pytest.fixture
def warm(first, tmp_path):
    return shutil.copytree(first[1], tmp_path / "stages")


def assert_same(found, expected):
    for name in ("tree", "exponents", "unmerged", "labels"):
        assert_array_equal(getattr(found.fit, name), getattr(expected.fit, name))


@pytest.mark.parametrize(
    ("change", "reused"),
    [
        ({}, "tom consensus tree cut prune merge"),
        ({"merge_cut_height": 1}, "tom consensus tree cut prune"),
        ({"prune": False}, "tom consensus tree cut"),
        ({"cut_height": 0.8}, "tom consensus tree"),
        ({"cut": "static"}, "tom consensus tree"),
        ({"min_module_size": 50}, "tom consensus tree"),
        ({"deep_split": 4, "pam": "off"}, "tom consensus tree"),
        ({"consensus_quantile": 0.5}, "tom"),
        ({"calibration": "none"}, "tom"),
        ({"reference_set": "C"}, "tom"),
        ({"use_set": ["A", "C"]}, "tom"),
        ({"use_set": "A"}, "tom"),
        ({"power": 8.5}, ""),
        ({"network_type": "unsigned"}, ""),
        ({"exclude_sample": "A3"}, ""),
    ],
    ids=str,
)
def test_a_change_reuses_the_stages_above_it_and_equals_a_fresh_run(study, warm, change, reused):
    options = {"power": 8} | change
    found, fresh = run(study, cache_dir=warm, **options), run(study, **options)
    assert not found.seconds.keys() & reused.split()
    assert fresh.seconds.keys() >= set(reused.split())
    assert_same(found, fresh)


def test_one_changed_value_rebuilds_only_its_own_network(sets, warm):
    changed = sets["A"].copy()
    changed.iloc[-1, -1] = 0.123
    steps = set()
    run(sets | {"A": changed}, power=8, cache_dir=warm, progress=lambda step, _: steps.add(step))
    assert [step[-1] for step in steps if step.startswith("Building")] == ["A"]


@pytest.mark.parametrize("deleted", [False, True])
def test_truncated_and_deleted_stages_are_recomputed(study, first, warm, deleted):
    for path in warm.rglob("*.npy"):
        path.write_bytes(path.read_bytes()[:-1])
    if deleted:
        shutil.rmtree(warm)
    found = run(study, power=8, cache_dir=warm)
    assert "tom" in found.seconds
    assert_same(found, first[0])


@pytest.mark.parametrize("calls", range(1, 34, 4))
def test_a_cancelled_run_leaves_only_whole_results(study, first, tmp_path, calls):
    made, threads = count(), threadpool_info()

    def cancel(*_):
        if next(made) == calls:
            raise Cancelled

    with pytest.raises(Cancelled):
        run(study, power=8, cache_dir=tmp_path, progress=cancel)
    assert not list(tmp_path.rglob("*.part"))
    for path in tmp_path.rglob("*.npy"):
        assert path.read_bytes() == (first[1] / path.relative_to(tmp_path)).read_bytes()
    assert_same(run(study, power=8, cache_dir=tmp_path), first[0])
    assert threadpool_info() == threads


def test_every_step_reports_from_0_to_1(study):
    shares = {}
    run(study, progress=lambda step, share: shares.setdefault(step, []).append(share))
    assert all((min(s), max(s), s[-1]) == (0, 1, 1) for s in shares.values())


def test_the_order_of_genes_and_samples_in_later_sets_does_not_matter(sets, first):
    mixed = {
        name: sets[name].sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
        for name in "AC"
    }
    found = run(sets | mixed, power=8)
    assert_frame_equal(found.modules, first[0].modules)
    assert_frame_equal(*(r.eigengenes.set_index("sample").sort_index() for r in (found, first[0])))


def test_a_key_follows_the_version_the_values_and_their_shape():
    x = np.arange(6.0).reshape(2, 3)

    def key(values, version=1):
        return Stage("sum", version, np.sum)("Summing", Given.of(values)).key

    assert key(x) == key(np.asfortranarray(x))
    assert len({key(x), key(x, 2), key(x + 1e-12), key(x.reshape(3, 2))}) == 4


def test_a_quick_runner_reads_a_costly_stage_but_never_computes_it(tmp_path):
    task = Stage("ones", 1, lambda _, size: np.ones(size), costly=True)("Filling", 3)
    quick = Runner(Store(tmp_path), quick_only=True)
    with pytest.raises(NotStored):
        quick.get(task)
    Runner(Store(tmp_path)).get(task)
    assert quick.get(task).load().tolist() == [1, 1, 1]
