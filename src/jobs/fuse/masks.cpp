#include "jobs/fuse/masks.hpp"

#include <fmt/format.h>

#include <set>

#include "io/image_file.hpp"
#include "jobs/fuse/options.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln::jobs {

WeightFiles weight_files(std::string_view patterns, MaskKind kind, const std::vector<LayerSource>& sources,
                         const std::filesystem::path& output) {
  if (patterns.empty()) return {};
  std::vector<std::string_view> both = split_text(patterns, ':');
  if (both.size() > 2)
    throw ArgumentError(fmt::format("fuse: the masks' names are SOFT[:HARD], and not '{}'", patterns));
  both.resize(2);
  std::string_view pattern = both[kind == MaskKind::soft ? 0 : 1];
  if (pattern.empty()) pattern = kind == MaskKind::soft ? usual_soft_masks : usual_hard_masks;

  WeightFiles files;
  std::set<std::string> names;
  for (const LayerSource& source : sources) {
    const std::string name = mask_name(pattern, files.size(), source.path, output);
    if (!names.insert(name).second)
      throw ArgumentError(fmt::format("fuse: two masks would be {}; put %n in their name", name));
    files.emplace_back(name);
  }
  return files;
}

void check_saved_weights(const std::filesystem::path& path) {
  const io::Format* format = io::format_of_extension(path);
  if (format == nullptr || !format->writes() || !format->capacity.types.contains(Sample::f32))
    throw ArgumentError(fmt::format("{}: the masks of fuse are floats, and so .tif or .exr", path.string()));
}

void check_loaded_weights(const std::filesystem::path& path, const Shape& result) {
  const Shape shape = io::ImageFile(path).describe(0).shape;
  if (shape.width == result.width && shape.height == result.height) return;
  throw FileError(fmt::format("{}: the mask is {}x{}, and must be {}x{}; it was saved for other shots",
                              path.string(), shape.width, shape.height, result.width, result.height));
}

Image load_weights(const std::filesystem::path& path, const Context& context) {
  Image mask = upload(io::ImageFile(path).decode(0), context);
  if (mask.type() == Sample::bit) mask = eight_bit(mask);
  return convert(split(mask).front(), {.to = Sample::f32, .scale = 1.0 / panorama::white_of(mask.type())});
}

}  // namespace pixkiln::jobs
