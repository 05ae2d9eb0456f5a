#include <fmt/format.h>

#include "base/layout.hpp"
#include "base/profiles.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

Profile profile_named(const std::string& name, bool grey) {
  if (const std::string known = lowercase(name); std::ranges::count(known_profiles, known) > 0)
    return known_profile(known, grey);
  if (std::error_code absent; !std::filesystem::exists(name, absent)) {
    throw ArgumentError(
        fmt::format("convert_profile: '{}' is neither a file nor srgb, display-p3 or adobe-rgb", name));
  }
  const MappedFile file(name);
  Profile profile = std::make_shared<std::vector<std::uint8_t>>(file.bytes().begin(), file.bytes().end());
  if (const int colours = colours_of_profile(profile); colours != 1 && colours != 3)
    throw FileError(name + ": this is not an ICC profile for RGB or grey");
  return profile;
}

}  // namespace

PIXKILN_OPERATION(convert_profile, ProfileOptions) {
  declare.help(
      "Give the same colours in another ICC profile, with Little CMS on the host. An image without a profile "
      "is taken for sRGB.");
  declare.input("image", {Sample::u8, Sample::u16, Sample::f32});
  declare.text("to", &ProfileOptions::to, "srgb, display-p3, adobe-rgb, or an ICC file for RGB or grey");
  declare.choice("intent", &ProfileOptions::intent, "For colours that the new profile lacks",
                 {"perceptual", "relative", "saturation", "absolute"});
  declare.pointwise();
  declare.example("to=srgb", {{.channels = 3}});
  declare.calls(convert_profile);
}

Image convert_profile(const Image& image, const ProfileOptions& options) {
  const Shape& shape = image.shape();
  const Profile from = profile_in_force(image.metadata(), shape);
  convert_profile_declaration().check(options);
  if (!from && lowercase(options.to) == "srgb") return image;
  convert_profile_declaration().check(image, options);
  Metadata metadata = image.metadata();
  const Profile to = metadata.icc_profile = profile_named(options.to, colour_channels(shape) == 1);
  if (from && *from == *to) return image;

  const auto convert = [to, intent = options.intent](const std::vector<Image>& inputs) {
    const Image& given = inputs[0];
    return upload(in_profile(Download(given).pixels(), given.metadata(), to, intent), given.context());
  };
  const int channels = colours_of_profile(to) + (has_alpha(shape) ? 1 : 0);
  return graph::make_later("convert_profile", with_samples(shape, channels, shape.type), {image}, convert)
      .with_metadata(std::move(metadata));
}

PIXKILN_OPERATION(strip, NoOptions) {
  declare.help(
      "Drop Exif and XMP, which can tell when and where a picture was taken. The ICC profile stays.");
  declare.input("image", any_type);
  declare.pointwise();
  declare.example("");
  declare.calls(strip);
}

Image strip(const Image& image) {
  Metadata metadata = image.metadata();
  metadata.exif = metadata.xmp = nullptr;
  return image.with_metadata(std::move(metadata));
}

}  // namespace pixkiln
