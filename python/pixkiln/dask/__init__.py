"""pixkiln on a Dask cluster: scan batches, and operations on arrays larger than memory."""

from pixkiln.dask._arrays import apply as apply
from pixkiln.dask._scan import scan as scan
