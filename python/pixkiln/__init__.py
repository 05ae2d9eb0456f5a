"""Image and video work on any CPU or OpenCL device. Importing this opens none.

ink = pixkiln.otsu(pixkiln.read("page.tif"))
numpy.asarray(pixkiln.dilate(ink, width=3, height=3))
"""

from pixkiln._batch import load_batch as load_batch
from pixkiln._components import (
    Component as Component,
    Region as Region,
    components as components,
    regions as regions,
)
from pixkiln._core import version as _version
from pixkiln._devices import (
    Device as Device,
    device as device,
    devices as devices,
    finish as finish,
    release_memory as release_memory,
    use_device as use_device,
)
from pixkiln._errors import (
    ArgumentError as ArgumentError,
    DeviceError as DeviceError,
    Error as Error,
    FileError as FileError,
    Notice as Notice,
)
from pixkiln._files import (
    count_pages as count_pages,
    encode as encode,
    read as read,
    read_palette as read_palette,
    write as write,
)
from pixkiln._frames import Frame as Frame, Frames as Frames, FrameWriter as FrameWriter, frames as frames
from pixkiln._fuse import fuse as fuse
from pixkiln._image import Image as Image
from pixkiln._job_types import (
    BlendOptions as BlendOptions,
    CleanPage as CleanPage,
    FuseOptions as FuseOptions,
    PageOptions as PageOptions,
    ScannedPage as ScannedPage,
    ScanOptions as ScanOptions,
    VideoOptions as VideoOptions,
)
from pixkiln._jobs import (
    FinishedClip as FinishedClip,
    PassedOver as PassedOver,
    Report as Report,
    Skew as Skew,
    blend as blend,
    clean_page as clean_page,
    clean_pages as clean_pages,
    find_skew as find_skew,
    scan as scan,
    video as video,
)
from pixkiln._kernels import Kernel as Kernel
from pixkiln._levels import otsu_levels as otsu_levels, percentiles as percentiles
from pixkiln._limits import Limits as Limits, limits as limits, set_limits as set_limits
from pixkiln._operations import *  # noqa: F403
from pixkiln._perspective import perspective as perspective
from pixkiln._tensors import Tensor as Tensor

__version__ = _version

# Pickles name a class by its module, and only this one is here to stay.
for _public in list(globals().values()):
    if isinstance(_public, type):
        _public.__module__ = __name__
