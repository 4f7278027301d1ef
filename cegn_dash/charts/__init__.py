"""The kinds of chart that figures are drawn with, and their themes."""
