// The border to the module that holds Little CMS, which is loaded on demand and links none of the core.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "base/modules.hpp"
#include "pixkiln/profiles.hpp"

namespace pixkiln {

/// How pixels lie in a row. Samples are u8, u16 or f32.
struct ColourLayout {
  /// 1 for grey, 3 for RGB, and 4 for inks, which are 0 on bare paper.
  int colours = 3;
  /// It follows the colours, and is copied.
  bool alpha = false;
  Sample type = Sample::u8;
};

/// Thread-safe.
class ColourTransform {
 public:
  virtual ~ColourTransform() = default;
  virtual void apply(const void* from, void* to, int pixels) const = 0;
};

struct ProfilesModule {
  /// The profile of one of `known_profiles`. With `grey`, one for grey with the same tone curve.
  std::vector<std::uint8_t> (*known)(std::string_view name, bool grey);
  /// Throws ArgumentError, with the cause, for a profile that is damaged or is not one of those colours.
  std::unique_ptr<ColourTransform> (*start)(Bytes from, const ColourLayout& given, Bytes to,
                                            const ColourLayout& wanted, Intent intent);
};

/// A new number for each change of the types that cross this border.
#define PIXKILN_PROFILES_MODULE pixkiln_profiles_module_1

/// Throws FileError, which starts with `need`, if the module cannot be loaded.
inline ProfilesModule profiles_module(const std::string& need) {
  constexpr Module profiles{.name = "profiles",
                            .entry = PIXKILN_QUOTE(PIXKILN_PROFILES_MODULE),
                            .run_packages = "liblcms2-2",
                            .build_packages = "liblcms2-dev"};
  return *static_cast<const ProfilesModule*>(load_module(profiles, need));
}

}  // namespace pixkiln
