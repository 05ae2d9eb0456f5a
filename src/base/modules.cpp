#include "base/modules.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <optional>

#include "base/system.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

std::optional<std::filesystem::path> find_module_file(const std::string& file) {
  const std::filesystem::path own_folder = own_binary().parent_path();
  // The working folder must never stand in for it.
  if (own_folder.empty()) return std::nullopt;
  // As in a build folder or the Python package, beside an installed library, and from an installed command.
  for (const char* folder : {"", "pixkiln", "../lib/pixkiln"}) {
    std::error_code absent;
    if (std::filesystem::exists(own_folder / folder / file, absent)) return own_folder / folder / file;
  }
  return std::nullopt;
}

}  // namespace

const void* load_module(const Module& module, const std::string& need) {
  const std::string file = fmt::format("libpixkiln_{}.so", module.name);
  const std::optional<std::filesystem::path> found = find_module_file(file);
  // Never closed, since its exceptions outlive its objects. The bare name is looked for on the loader's path.
  void* library = dlopen(found.value_or(file).c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (const void* entry = library != nullptr ? dlsym(library, module.entry) : nullptr) return entry;
  const std::string cause = dlerror();

  std::string remedy = fmt::format("Install {}, and then pixkiln from source", module.build_packages);
  if (library != nullptr) {
    remedy = "It belongs to another version of pixkiln, so install pixkiln again";
  } else if (found) {
    remedy = fmt::format(
        "Install the package {}. If that has another version of the library, install {}, and then pixkiln "
        "from "
        "source",
        module.run_packages, module.build_packages);
  }
  if (!module.workaround.empty()) remedy += fmt::format(". Or {}", module.workaround);
  throw FileError(
      fmt::format("{}, and pixkiln's {} module cannot be loaded ({}). {}", need, module.name, cause, remedy));
}

}  // namespace pixkiln
