// Loads the modules: the parts of pixkiln that need a large or optional library. Each is built from a folder
// of modules/, links none of the core, and exports one struct of functions.
#pragma once

#include <string>
#include <string_view>

#define PIXKILN_QUOTE_TOKEN(name) #name
/// The name that a macro stands for, as text.
#define PIXKILN_QUOTE(name) PIXKILN_QUOTE_TOKEN(name)

/// Stands before a module's definition of its struct.
#define PIXKILN_MODULE_ENTRY extern "C" __attribute__((visibility("default")))

namespace pixkiln {

struct Module {
  /// Its folder in modules/. Its file is libpixkiln_NAME.so.
  std::string_view name;
  /// The symbol of its struct. It ends in a number, which goes up whenever a type that the module and the
  /// core share changes.
  const char* entry;
  /// The packages of Debian and Ubuntu that it needs to run, and to be built.
  std::string_view run_packages;
  std::string_view build_packages;
  /// What a user can do without it. May be empty.
  std::string_view workaround{};
};

/// The address of the module's struct, valid until the process ends. Thread-safe.
/// Throws FileError, which starts with `need` and names the package to install.
const void* load_module(const Module& module, const std::string& need);

}  // namespace pixkiln
