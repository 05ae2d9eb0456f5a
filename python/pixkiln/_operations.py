"""The catalog's operations, whose types stand in _operations.pyi."""

from pixkiln._catalog import functions

_made = functions()
globals().update(_made)
__all__ = list(_made)
