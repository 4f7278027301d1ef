import doctest

from cegn_dash.simulation import scoring


def test_the_example_of_scoring_runs():
    outcome = doctest.testmod(scoring, verbose=False)
    assert (outcome.attempted > 0, outcome.failed) == (True, 0)
