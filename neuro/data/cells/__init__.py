"""What the text of a cell means: a gap, a number, a date or a label.

These modules use only the standard library, because the Python export carries a copy of them. So an exported network
reads its cells with the same code as the page, the commands and the estimators.
"""
