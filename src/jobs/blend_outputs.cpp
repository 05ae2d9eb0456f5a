#include "jobs/blend_outputs.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/text.hpp"
#include "files/page_writer.hpp"
#include "io/image_file.hpp"
#include "jobs/pipeline.hpp"

namespace pixkiln::jobs {
namespace {

Point mask_corner(const MaskFile& file, const Shape& shape, const Metadata& metadata, const Shape& result) {
  if (shape.width == file.area.width && shape.height == file.area.height) return {file.area.x, file.area.y};
  if (shape.width == result.width && shape.height == result.height) return {};
  // enblend leaves out clear margins, and counts the position from the result's corner.
  if (const auto& at = metadata.position) {
    const Rect area{at->x, at->y, shape.width, shape.height};
    if (shared_area(area, file.area) == area) return *at;
  }
  throw FileError(fmt::format("{}: the mask is {}x{}, and must be {}x{}; it was saved for other layers",
                              file.path.string(), shape.width, shape.height, file.area.width,
                              file.area.height));
}

bool is_light(const HostImage& mask, int x, int y) {
  const int at = x * mask.shape().channels;
  switch (mask.shape().type) {
    case Sample::bit:
      return (mask.row<std::uint32_t>(y)[x / 32] >> (31 - x % 32) & 1) == 0;
    case Sample::u8:
      return mask.row(y)[at] >= 0x80;
    case Sample::u16:
      return mask.row<std::uint16_t>(y)[at] >= 0x8000;
    default:
      return mask.row<float>(y)[at] >= 0.5F;
  }
}

}  // namespace

std::string mask_name(std::string_view pattern, std::size_t index, const std::filesystem::path& input,
                      const std::filesystem::path& output) {
  std::string name;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '%') {
      name += pattern[at];
      continue;
    }
    const std::size_t end = std::min(pattern.find_first_not_of("0123456789", at + 1), pattern.size());
    const int width = parse_number<std::uint8_t>(pattern.substr(at + 1, end - at - 1)).value_or(1);
    const std::string letter = lowercase(pattern.substr(end, 1));
    const std::filesystem::path& path = letter == pattern.substr(end, 1) ? input : output;
    const std::map<std::string, std::string> meanings{
        {"%", "%"},
        {"i", fmt::format("{:0{}}", index, std::max(width, 1))},
        {"n", fmt::format("{:0{}}", index + 1, std::max(width, 1))},
        {"p", path.string()},
        {"d", path.has_parent_path() ? path.parent_path().string() : "."},
        {"b", path.filename().string()},
        {"f", path.stem().string()},
        {"e", path.extension().string()}};
    if (!meanings.contains(letter)) {
      throw ArgumentError(
          fmt::format("the masks' name '{}' has a % that is not %i, %n, %p, %d, %b, %f, %e or %%", pattern));
    }
    name += meanings.at(letter);
    at = end;
  }
  return name;
}

void fit_to_output(panorama::Layout& layout, const TiledOutput& result, bool type_was_given,
                   Tracker& tracker) {
  const Sample wanted = std::exchange(layout.shape.type, result.fitting_type(layout.shape.type));
  if (layout.shape.type != wanted && (type_was_given || is_float(wanted))) {
    tracker.notice(fmt::format("{} cannot hold {}, and gets {}", result.path().string(), name(wanted),
                               name(layout.shape.type)));
  }
  if (is_float(layout.type) && !is_float(layout.shape.type))
    tracker.notice("the layers are floats, and values past 0 to 1 are clipped");
  if (const Point at = *layout.metadata.position; !result.holds_position(at)) {
    tracker.notice(
        fmt::format("the result lies at {},{}, which TIFF cannot record; .png and .exr can", at.x, at.y));
  }
}

void add_result_of_layers(JobFiles& files, const std::vector<LayerSource>& sources,
                          const std::filesystem::path& output) {
  files.add_result(output);
  const std::filesystem::path& first = sources[0].path;
  const io::ImageFile file(first);
  file.check_conversion_in_place(sources[0].page, output);
  if (file.pages() > 1 && FileIdentity(first) == FileIdentity(output))
    refuse_loss_in_place(first.string() + ": the result does not keep its layers apart");
}

TiledOutput::TiledOutput(std::filesystem::path path, const WriteOptions& options)
    : path_(std::move(path)), options_(options), format_(io::format_of_extension(path_)) {
  if (format_ == nullptr || !format_->writes_rows()) {
    throw ArgumentError(fmt::format("{}: the file must be {}", path_.string(),
                                    io::extensions_where(&io::Format::writes_rows)));
  }
  files::check_options(options);
}

Sample TiledOutput::fitting_type(Sample wanted) const {
  for (const Sample type : {wanted, Sample::u16, Sample::u8}) {
    if (format_->capacity.types.contains(type)) return type;
  }
  return Sample::f32;
}

bool TiledOutput::holds_position(Point position) const {
  return format_->capacity.positions != io::Positions::not_negative || (position.x >= 0 && position.y >= 0);
}

void TiledOutput::create() {
  if (!file_) file_ = std::make_unique<OutputFile>(path_);
}

std::int64_t TiledOutput::open(const Shape& shape, const Metadata& metadata, const TileLimits& limits) {
  create();
  const int channels = format_->capacity.alpha ? shape.channels : colour_channels(shape);
  encoder_ = format_->start_rows(with_samples(shape, channels, shape.type), metadata, options_, *file_);
  height_ = shape.height;
  const std::size_t fitting = divide_up(limits.tile_bytes, padded_stride(shape));
  tile_height_ = round_up(static_cast<int>(std::min<std::size_t>(fitting, height_)), encoder_->row_unit());
  return divide_up(height_, tile_height_);
}

void TiledOutput::write(const std::function<Image(int top, int height)>& make_tile, Tracker& tracker,
                        const std::function<void()>& written) {
  int next_top = 0;
  const auto next = [&] {
    return next_top < height_ ? std::optional(std::exchange(next_top, next_top + tile_height_))
                              : std::nullopt;
  };
  const auto make = [&](int top) {
    const Image tile = make_tile(top, std::min(tile_height_, height_ - top));
    return tracker.timed(Tracker::device,
                         [&] { return Download(files::fitted(tile, format_->capacity, path_.native())); });
  };
  const auto encode = [&](const Download& tile) {
    const PixelView rows = tracker.timed(Tracker::device, [&] { return tile.pixels(); });
    tracker.timed(Tracker::encode, [&] { encoder_->add(rows); });
    written();
  };
  // One being made, one on its way to the host, and one being encoded.
  constexpr std::size_t tiles_in_flight = 3;
  run_pipeline(tiles_in_flight, next, tbb::filter_mode::serial_in_order, make, encode);
  encoder_.reset();
  file_->flush();
}

std::vector<MaskFile> mask_files(std::string_view pattern, const std::vector<LayerSource>& sources,
                                 const panorama::Layout& layout, const std::filesystem::path& output) {
  std::vector<MaskFile> files;
  std::set<std::string> names;
  Rect area = layout.areas[0];
  for (std::size_t i = 0; i + 1 < sources.size() && !pattern.empty(); ++i) {
    const std::string name = mask_name(pattern, i, sources[i].path, output);
    if (!names.insert(name).second)
      throw ArgumentError(fmt::format("blend: two masks would be {}; put %n in their name", name));
    area = enclose(area, layout.areas[i + 1]);
    files.push_back({name, area});
  }
  return files;
}

void check_mask(const MaskFile& file, const panorama::Layout& layout) {
  const io::PageInfo info = io::ImageFile(file.path).describe(0);
  const Shape& shape = info.shape;
  if (const Sample type = shape.type;
      type != Sample::bit && type != Sample::u8 && type != Sample::u16 && type != Sample::f32) {
    throw FileError(fmt::format("{}: the mask is {}; save it as u8", file.path.string(), name(type)));
  }
  mask_corner(file, shape, info.metadata, layout.shape);
}

panorama::Mask load_mask(const MaskFile& file, const panorama::Layout& layout) {
  const auto mask = std::make_shared<HostImage>(io::ImageFile(file.path).decode(0));
  return [mask, corner = mask_corner(file, mask->shape(), mask->metadata, layout.shape)](Point at) {
    return is_light(*mask, std::clamp(at.x - corner.x, 0, mask->shape().width - 1),
                    std::clamp(at.y - corner.y, 0, mask->shape().height - 1));
  };
}

}  // namespace pixkiln::jobs
