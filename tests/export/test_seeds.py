"""Each kind of evidence is reported with the seed that drew it."""

import tomllib
from dataclasses import replace

import pytest

import cegn_dash as cegn
from cegn_dash.export.config import config_text
from cegn_dash.export.report import html_report


@pytest.fixture(scope="module")
def resampled(study):
    return cegn.run(study, power=12, bootstraps=2, permutations=3, network_resamples=10, seed=5)


@pytest.mark.parametrize(
    ("others", "text"),
    [
        ({}, "5"),
        ({"set_bootstraps": 7}, "5"),
        ({"bootstraps": 7, "permutations": 7, "network_resamples": 7}, "7"),
        (
            {"bootstraps": 7},
            "7 for the bootstraps, and 5 for the gene permutations and the network resamples",
        ),
    ],
)
def test_the_methods_and_the_report_give_each_kind_its_seed(resampled, others, text):
    result = replace(resampled, other_seeds=others)
    assert f"random seed {text}." in cegn.methods_text(result)
    assert f"Seed: <b>{text}</b>" in html_report(result)


def test_the_settings_repeat_only_what_their_seed_drew(resampled):
    assert "other_seeds" not in config_text(resampled)
    config = tomllib.loads(config_text(replace(resampled, other_seeds={"bootstraps": 7})))
    assert (config["bootstraps"], config["permutations"], config["seed"]) == (0, 3, 5)
    assert config["provenance"]["other_seeds"] == {"bootstraps": {"count": 2, "seed": 7}}
