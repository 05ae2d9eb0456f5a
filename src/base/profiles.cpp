#include "base/profiles.hpp"

#include <fmt/format.h>

#include "base/cores.hpp"
#include "base/layout.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

ProfilesModule module_for_converting() {
  return profiles_module("converting between ICC profiles needs Little CMS");
}

}  // namespace

int colours_of_profile(const Profile& profile) {
  constexpr std::size_t header_size = 128;
  constexpr std::size_t colour_space_at = 16;
  if (!profile || profile->size() < header_size) return 0;
  const std::string_view space(reinterpret_cast<const char*>(profile->data()) + colour_space_at, 4);
  if (space == "GRAY") return 1;
  if (space == "RGB ") return 3;
  return space == "CMYK" ? 4 : 0;
}

Profile profile_in_force(const Metadata& metadata, const Shape& shape) {
  const bool fits =
      shape.type != Sample::bit && colours_of_profile(metadata.icc_profile) == colour_channels(shape);
  return fits ? metadata.icc_profile : nullptr;
}

Profile known_profile(std::string_view name, bool grey) {
  return std::make_shared<std::vector<std::uint8_t>>(module_for_converting().known(name, grey));
}

HostImage in_profile(const PixelView& pixels, const Metadata& metadata, const Profile& to, Intent intent) {
  const Shape& shape = pixels.shape;
  if (shape.type != Sample::u8 && shape.type != Sample::u16 && shape.type != Sample::f32)
    throw ArgumentError(fmt::format("an ICC profile cannot be applied to {}", name(shape.type)));
  const auto or_srgb = [&](const Profile& profile) {
    return profile ? profile : known_profile("srgb", colour_channels(shape) == 1);
  };
  const Profile from = or_srgb(profile_in_force(metadata, shape));
  const Profile target = or_srgb(to);
  const ColourLayout given{colour_channels(shape), has_alpha(shape), shape.type};
  const ColourLayout wanted{colours_of_profile(target) == 1 ? 1 : 3, given.alpha, shape.type};
  const auto transform = module_for_converting().start(*from, given, *target, wanted, intent);

  HostImage result(with_samples(shape, wanted.colours + (wanted.alpha ? 1 : 0), shape.type));
  result.metadata = metadata;
  result.metadata.icc_profile = to;
  constexpr int band_rows = 32;
  share_out(divide_up(shape.height, band_rows), [&](std::size_t band) {
    const int top = static_cast<int>(band) * band_rows;
    for (int y = top; y < std::min(top + band_rows, shape.height); ++y)
      transform->apply(pixels.row(y), result.row(y), shape.width);
  });
  return result;
}

}  // namespace pixkiln
