"""pixkiln on a Dask cluster: scan batches, and operations on arrays larger than memory."""

import importlib.util

if importlib.util.find_spec("dask") is None:
    raise ModuleNotFoundError("pixkiln.dask needs Dask; pip install 'pixkiln[dask]'", name="dask")

from pixkiln.dask._arrays import apply as apply
from pixkiln.dask._scan import scan as scan
