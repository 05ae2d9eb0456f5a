// The keywords of pixkiln/_options.py.
#pragma once

#include "bindings.hpp"

namespace pixkiln::python {

PageOptions page_options(const nb::dict& given);
ScanOptions scan_options(const nb::dict& given);
VideoOptions video_options(const nb::dict& given);
BlendOptions blend_options(const nb::dict& given);

}  // namespace pixkiln::python
