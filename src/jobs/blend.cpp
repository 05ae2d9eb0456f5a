#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

#include "base/file_names.hpp"
#include "io/image_file.hpp"
#include "jobs/blend_outputs.hpp"
#include "jobs/own_threads.hpp"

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
        layout_(lay_out(output)),
        loaded_masks_(mask_files(options_.load_masks, sources_, layout_, output)) {
    const std::vector<MaskFile> saved_masks = mask_files(options_.save_masks, sources_, layout_, output);
    check_names(output, saved_masks);
    for (const MaskFile& mask : loaded_masks_) check_mask(mask, layout_);
    tiles_ = result_.open(layout_.shape, layout_.metadata, limits_);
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
    do {
      tiles_ += pieces.count();
      pieces.survey(blender, count_tile);
    } while (!tracker_.timed(Tracker::device, [&] { return blender.plan(mask_of); }));
    mention_seams(blender);

    result_.write(
        [&](int top, int height) {
          std::vector<panorama::LayerRows> parts = pieces.reaching(layout_, top, height);
          return tracker_.timed(Tracker::device,
                                [&] { return blender.render(top, height, std::move(parts)); });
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
  panorama::Layout lay_out(const std::filesystem::path& output) {
    std::vector<panorama::LayerInfo> layers;
    layers.reserve(sources_.size());
    for (const LayerSource& source : sources_) layers.push_back({source.info.shape, source.info.metadata});
    panorama::Layout layout(layers, options_.layers);
    const Sample wanted = std::exchange(layout.shape.type, result_.fitting_type(layout.shape.type));
    if (layout.shape.type != wanted && (options_.layers.type || is_float(wanted))) {
      tracker_.notice(fmt::format("{} cannot hold {}, and gets {}", output.string(), name(wanted),
                                  name(layout.shape.type)));
    }
    if (is_float(layout.type) && !is_float(layout.shape.type))
      tracker_.notice("the layers are floats, and values past 0 to 1 are clipped");
    if (const Point at = *layout.metadata.position; !result_.holds_position(at)) {
      tracker_.notice(
          fmt::format("the result lies at {},{}, which TIFF cannot record; .png and .exr can", at.x, at.y));
    }
    return layout;
  }

  void check_names(const std::filesystem::path& output, const std::vector<MaskFile>& saved_masks) const {
    JobFiles files;
    for (const LayerSource& source : sources_) files.protect(source.path, "the layer");
    for (const MaskFile& mask : loaded_masks_) files.protect(mask.path, "the loaded mask");
    files.add_result(output);
    const std::filesystem::path& first = sources_[0].path;
    const io::ImageFile file(first);
    file.check_conversion_in_place(sources_[0].page, output);
    if (file.pages() > 1 && FileIdentity(first) == FileIdentity(output))
      refuse_loss_in_place(first.string() + ": the result does not keep its layers apart");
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
      const std::string& name = sources_[layer].name;
      if (!blender.shows(layer)) {
        tracker_.notice(name + " adds nothing to the other layers");
      } else if (blender.has_narrow_overlap(layer)) {
        tracker_.notice(name + " overlaps a neighbour too narrowly to fade into it");
      }
    }
  }

  BlendOptions options_;
  TileLimits limits_;
  Tracker tracker_;
  TiledOutput result_;
  std::vector<LayerSource> sources_;
  panorama::Layout layout_;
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
