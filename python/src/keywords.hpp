// Python's keywords, read and described by the declared options.
#pragma once

#include "base/declared_options.hpp"
#include "bindings.hpp"

namespace pixkiln::python {

/// Stores the keywords in `values`, which is the table's struct. None is the same as no keyword.
void store_keywords(const OptionTable& table, const nb::dict& keywords, void* values);

template <typename Options>
Options options_from(const DeclaredOptions<Options>& declared, const nb::dict& keywords,
                     Options values = {}) {
  store_keywords(declared, keywords, &values);
  return values;
}

/// A dict for each option, as _core.pyi has it.
nb::list describe_options(const OptionTable& table);

}  // namespace pixkiln::python
