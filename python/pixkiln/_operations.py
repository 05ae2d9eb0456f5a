"""The declared operations, whose types stand in _operations.pyi."""

from pixkiln._catalog import FUNCTIONS

globals().update(FUNCTIONS)
__all__ = list(FUNCTIONS)
