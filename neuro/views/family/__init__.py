"""The species' tree and the champion's ancestry: their plain data, their words and their SVG."""
