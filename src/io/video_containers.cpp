#include "io/video_containers.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include "pixkiln/error.hpp"

#define PIXKILN_QUOTE_TOKEN(name) #name
#define PIXKILN_QUOTE(name) PIXKILN_QUOTE_TOKEN(name)

namespace pixkiln::io {
namespace {

// Of the program or shared library that holds this code.
std::filesystem::path own_folder() {
  Dl_info info{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_folder), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool is_program = object == nullptr || *object->l_name == '\0';
  std::error_code unknown;
  return std::filesystem::canonical(is_program ? "/proc/self/exe" : object->l_name, unknown).parent_path();
}

std::filesystem::path module_path() {
  std::filesystem::path file = "libpixkiln_containers.so";
  for (const char* folder : {".", "pixkiln", "../lib/pixkiln"}) {
    std::error_code absent;
    if (std::filesystem::exists(own_folder() / folder / file, absent)) return own_folder() / folder / file;
  }
  return file;
}

}  // namespace

const ContainerModule& container_module(const std::string& need) {
  // Never closed, since its exceptions outlive its readers and writers.
  void* library = dlopen(module_path().c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, PIXKILN_QUOTE(PIXKILN_CONTAINER_MODULE)) : nullptr;
  if (entry == nullptr) {
    throw FileError(fmt::format(
        "{}, and pixkiln's module for containers cannot be loaded ({}). Build it with libavformat-dev and "
        "libavcodec-dev installed, or pipe Y4M from and to ffmpeg",
        need, dlerror()));
  }
  return *static_cast<const ContainerModule*>(entry);
}

}  // namespace pixkiln::io
