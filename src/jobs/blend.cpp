#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

#include "jobs/blend_outputs.hpp"
#include "jobs/own_threads.hpp"
#include "ops/panorama/coverage.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace jobs {
namespace {

// A picture of the owners of the cells: a mask, or the seams.
struct OwnersPicture {
  TiledOutput file;
  Rect area;
  int channels;
  std::vector<std::uint8_t> palette;
};

// Clear, then hues a golden angle apart, so that any few in a row differ widely.
std::vector<std::uint8_t> seam_palette(std::size_t layers) {
  constexpr double golden_angle = 2.39996;
  // Red, green and blue lie a third of a turn apart.
  constexpr std::array phases{0.0, 2.094, 4.189};
  std::vector<std::uint8_t> palette(4);
  for (std::size_t layer = 0; layer < layers; ++layer) {
    for (const double phase : phases) {
      const double wave = std::cos(golden_angle * static_cast<double>(layer) - phase);
      palette.push_back(static_cast<std::uint8_t>(140 + 110 * wave));
    }
    palette.push_back(255);
  }
  return palette;
}

// White for one layer. A palette starts with the colour of the cells that no layer owns.
std::vector<std::uint8_t> mask_palette(std::size_t layers, std::size_t white_layer) {
  std::vector<std::uint8_t> palette(1 + layers);
  palette[1 + white_layer] = 255;
  return palette;
}

class BlendJob {
 public:
  BlendJob(const std::vector<LayerFile>& inputs, const std::filesystem::path& output, BlendOptions options,
           const JobControl& control, const TileLimits& limits)
      : options_(std::move(options)),
        limits_(limits),
        tracker_(control),
        result_(output, options_.file),
        sources_(tracker_.timed(Tracker::decode, [&] { return describe_layers(inputs, tracker_); })),
        layout_(lay_out()),
        loaded_masks_(mask_files(options_.load_masks, sources_, layout_, output)) {
    const std::vector<MaskFile> saved_masks = mask_files(options_.save_masks, sources_, layout_, output);
    check_names(output, saved_masks);
    for (const MaskFile& mask : loaded_masks_) check_mask(mask, layout_);
    result_.create();
    if (!options_.crop) open_result({0, 0, layout_.shape.width, layout_.shape.height});
    if (!options_.seams.empty())
      add_picture(options_.seams, {0, 0, layout_.shape.width, layout_.shape.height}, 4,
                  seam_palette(sources_.size()));
    for (std::size_t layer = 1; layer <= saved_masks.size(); ++layer) {
      const MaskFile& mask = saved_masks[layer - 1];
      add_picture(mask.path, mask.area, 1, mask_palette(sources_.size(), layer));
    }
  }

  JobReport run(const Context& context) {
    panorama::Blender blender(context, layout_, options_.layers);
    LayerPieces pieces(sources_, context, limits_, tracker_);
    const auto count_tile = [&] { tracker_.count_item(tiles_); };
    std::function<panorama::Mask(int)> mask_of;
    if (!loaded_masks_.empty())
      mask_of = [&](int layer) { return load_mask(loaded_masks_[layer - 1], layout_); };
    std::optional<panorama::Coverage> coverage;
    if (options_.crop) coverage.emplace(layout_);
    const auto survey = [&](const panorama::LayerRows& rows) {
      blender.survey(rows);
      if (coverage) coverage->add(rows);
    };
    do {
      tiles_ += pieces.count();
      pieces.survey(survey, count_tile);
      if (coverage) crop_result(*coverage);
      coverage.reset();
    } while (!tracker_.timed(Tracker::device, [&] { return blender.plan(mask_of); }));
    mention_seams(blender);

    result_.write(
        [&](int top, int height) {
          std::vector<panorama::LayerRows> parts = pieces.reaching(layout_, written_.y + top, height);
          return tracker_.timed(Tracker::device, [&] {
            return crop(blender.render(written_.y + top, height, std::move(parts)),
                        {written_.x, 0, written_.width, height});
          });
        },
        tracker_, count_tile);
    for (OwnersPicture& picture : pictures_) {
      const auto draw = [&](int top, int height) {
        return blender.draw_owners({picture.area.x, picture.area.y + top, picture.area.width, height},
                                   picture.palette, picture.channels);
      };
      picture.file.write(draw, tracker_, count_tile);
    }
    tracker_.timed(Tracker::encode, [&] {
      for (OwnersPicture& picture : pictures_) picture.file.commit();
      result_.commit();
    });
    return tracker_.report();
  }

 private:
  panorama::Layout lay_out() {
    mention_loose_layers(sources_, tracker_);
    panorama::Layout layout(infos_of(sources_), options_.layers);
    plan_conversions(sources_, layout, tracker_);
    fit_to_output(layout, result_, options_.layers.type.has_value(), tracker_);
    return layout;
  }

  // The part of the canvas that is written.
  void open_result(const Rect& area) {
    Metadata metadata = layout_.metadata;
    metadata.position = Point{metadata.position->x + area.x, metadata.position->y + area.y};
    tiles_ += result_.open(with_size(layout_.shape, area.width, area.height), metadata, limits_);
    written_ = area;
  }

  void crop_result(const panorama::Coverage& coverage) {
    const Rect area = coverage.largest_rectangle();
    if (!has_area(area))
      throw FileError("the layers are wholly transparent, so cropping would leave nothing");
    open_result(area);
  }

  void check_names(const std::filesystem::path& output, const std::vector<MaskFile>& saved_masks) const {
    JobFiles files;
    for (const LayerSource& source : sources_) files.protect(source.path, "the layer");
    for (const MaskFile& mask : loaded_masks_) files.protect(mask.path, "the loaded mask");
    add_result_of_layers(files, sources_, output);
    if (!options_.seams.empty()) files.add_output(options_.seams, "the picture of the seams");
    for (const MaskFile& mask : saved_masks) files.add_output(mask.path, "the mask");
  }

  void add_picture(const std::filesystem::path& path, const Rect& area, int channels,
                   std::vector<std::uint8_t> palette) {
    TiledOutput file(path, {});
    if (file.fitting_type(Sample::u8) != Sample::u8)
      throw ArgumentError(fmt::format("{}: masks and seams are .tif, .png or .jpg", path.string()));
    const Point corner = *layout_.metadata.position;
    tiles_ += file.open({area.width, area.height, channels},
                        {layout_.metadata.resolution, Point{corner.x + area.x, corner.y + area.y}}, limits_);
    pictures_.push_back({std::move(file), area, channels, std::move(palette)});
  }

  void mention_seams(const panorama::Blender& blender) {
    for (int layer = 0; layer < std::ssize(sources_); ++layer) {
      if (!blender.shows(layer)) tracker_.notice(sources_[layer].name + " adds nothing to the other layers");
    }
  }

  BlendOptions options_;
  TileLimits limits_;
  Tracker tracker_;
  TiledOutput result_;
  std::vector<LayerSource> sources_;
  panorama::Layout layout_;
  Rect written_;
  std::vector<MaskFile> loaded_masks_;
  std::vector<OwnersPicture> pictures_;
  /// To decode and to write, as far as is known.
  std::int64_t tiles_ = 0;
};

}  // namespace

JobReport blend_in_tiles(const std::vector<LayerFile>& inputs, const std::filesystem::path& output,
                         const BlendOptions& options, const Context& context, const JobControl& control,
                         const TileLimits& limits) {
  return on_own_threads([&] { return BlendJob(inputs, output, options, control, limits).run(context); });
}

}  // namespace jobs

JobReport blend(const std::vector<LayerFile>& inputs, const std::filesystem::path& output,
                const BlendOptions& options, const Context& context, const JobControl& control) {
  return jobs::blend_in_tiles(inputs, output, options, context, control, {});
}

}  // namespace pixkiln
