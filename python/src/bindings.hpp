// The native half of the Python package. It takes and gives plain values; pixkiln/*.py adds the comforts.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "pixkiln/pixkiln.hpp"

namespace pixkiln::python {

namespace nb = nanobind;

/// For work that may wait for the device, a compiler or a file.
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

Sample parse_sample(std::string_view text);

/// A message may hold a file's name, which need not be UTF-8.
inline nb::object decoded(const std::string& message) {
  return nb::steal(PyUnicode_DecodeFSDefault(message.c_str()));
}

void bind_images(nb::module_& module);
void bind_files(nb::module_& module);
void bind_tensors(nb::module_& module);
void bind_operations(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_jobs(nb::module_& module);

}  // namespace pixkiln::python
