"""The thresholds at which values and findings are judged, and the most that is drawn at once."""

FDR = 0.05
"""A finding under this false discovery rate is starred, named or drawn."""
LISTED_P = 0.05
"""Of many terms, those with a p under this are listed."""
CONFIDENCE = 0.95
"""The coverage of an effect's interval."""
LARGEST_LOG = 40
"""No measurement reaches 2⁴⁰, so values beyond this are not logarithms."""
SETS_SHOWN = 8
MODULES_SHOWN = 30
"""So many of the largest modules get figures of their own in the report."""
