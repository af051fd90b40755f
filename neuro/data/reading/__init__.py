"""The one table reader: bytes → a grid of cells → a header and rows → typed columns."""
