"""Each world's drawing, in a module with the name of the world's own. It has `draw` and `THUMBNAIL`.

If the world's behaviour is a place in that drawing, the module may have `VISIT`: the shape that marks such a place.
"""
