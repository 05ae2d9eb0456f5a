#pragma once

#include "bindings.hpp"

namespace pixkiln::python {

/// The reader and the writer of frames.
void bind_frames(nb::module_& module);

}  // namespace pixkiln::python
