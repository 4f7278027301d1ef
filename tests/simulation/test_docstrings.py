import doctest

import pytest

from cegn_dash.simulation import example, scoring, study


@pytest.mark.parametrize("module", [example, scoring, study])
def test_the_examples_run(module):
    outcome = doctest.testmod(module, verbose=False)
    assert outcome.attempted
    assert not outcome.failed
