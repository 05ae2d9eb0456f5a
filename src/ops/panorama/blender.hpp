// Blends layers in two passes over their pixels, neither of which needs them all at once: a survey onto
// the grid, where seams and corrections are decided, and the pasting of each tile of the result. A pixel
// depends on nothing but the grid and the layers' own pixels there, so tiles cannot show.
#pragma once

#include <functional>

#include "graph/surface.hpp"
#include "ops/panorama/corrections.hpp"
#include "ops/panorama/narrow_overlaps.hpp"
#include "ops/panorama/seams.hpp"
#include "pixkiln/blend.hpp"

namespace pixkiln::panorama {

struct LayerInfo {
  Shape shape;
  Metadata metadata;
};

/// Throws ArgumentError unless the images agree in device, colours and a type that layers can have.
std::vector<LayerInfo> describe_alike(std::string_view job, const std::vector<Image>& images);

/// Throws ArgumentError for a size or position past the limits.
Rect checked_place(const Rect& area);

/// Where everything lies. Needs no device.
struct Layout {
  /// The layers must agree in type and colours. Throws ArgumentError for wrong options, and for a canvas
  /// past the limits, in the name of the `job`.
  Layout(const std::vector<LayerInfo>& layers, const LayerBlendOptions& options,
         std::string_view job = "blend");

  /// Whether the layer has another ICC profile than the result.
  [[nodiscard]] bool needs_conversion(const LayerInfo& layer) const;
  /// The image in the result's profile. If that takes a conversion, it waits for the device.
  [[nodiscard]] Image converted(const Image& image) const;

  /// Of the layers.
  Sample type;
  /// Of the result.
  Shape shape;
  Metadata metadata;
  /// From the result's corner, so that moving all layers changes nothing.
  std::vector<Rect> areas;
};

/// The value of white, and of opaque.
float white_of(Sample type);

/// Matching exposures leaves white as it is, since it may be clipped. Greys from this share of white on lead
/// up to it.
inline constexpr float clipping_knee = 0.85F;

/// Whole rows of a layer, from its row `top` on.
struct LayerRows {
  int layer = 0;
  int top = 0;
  Image pixels;
};

/// Says whether a layer takes the pixel at a place of the result from the layers before it.
using Mask = std::function<bool(Point)>;

/// Layers are known by their number in the layout. For one thread at a time.
class Blender {
 public:
  Blender(Context context, Layout layout, const LayerBlendOptions& options);

  /// Takes each row of each layer once, top to bottom, and one layer after the other.
  void survey(const LayerRows& rows);
  /// False if an overlap is too narrow for the grid, and needs the survey again to compare its pixels.
  /// `mask_of`, if there is one, is asked for each layer after the first, and decides the seams.
  [[nodiscard]] bool plan(const std::function<Mask(int layer)>& mask_of = {});

  /// `parts` holds, in any order, all the layers' rows that reach into these rows of the result.
  [[nodiscard]] Image render(int top, int height, std::vector<LayerRows> parts) const;
  /// A u8 picture of an area. `palette` has a pixel for where there is no layer, then one for each layer.
  [[nodiscard]] Image draw_owners(const Rect& area, std::span<const std::uint8_t> palette, int channels);

  /// Whether any of the result is the layer's.
  [[nodiscard]] bool shows(int layer) const { return shown_[ranks_[layer]]; }

 private:
  [[nodiscard]] runtime::Device& device() const { return *context_.runtime(); }
  [[nodiscard]] Window grid() const;
  void survey_narrow_overlaps(const LayerRows& rows);
  [[nodiscard]] Survey read_sums(const Rect& area) const;
  /// Lays a layer's rows, from its `first_row` on, over a tile that starts at the result's row `top`.
  void paste(int layer, int first_row, const graph::Surface& pixels, int top,
             const graph::Surface& tile) const;
  void rank_layers();
  /// Returns the step that the eye just sees.
  float prepare_colours();
  void follow_masks(const std::function<Mask(int)>& mask_of, Seams& seams) const;
  [[nodiscard]] int grid_levels(float half_widest_overlap) const;

  Context context_;
  Layout layout_;
  LayerBlendOptions options_;
  /// A cell is 2^bits pixels wide.
  int bits_;
  /// Of the layer that is being surveyed.
  std::optional<Image> sums_;
  /// Each layer's place in an order that the layers' content decides. From plan() on, all that follows is
  /// in that order.
  std::vector<int> ranks_;
  std::vector<Survey> surveys_;
  std::vector<Colour> gains_;
  std::vector<DeviceGrid> fields_;
  std::vector<bool> shown_;
  /// Kept for the second survey, if there is one.
  Seams seams_;
  std::optional<NarrowOverlaps> narrow_;
  Owners owners_;
  runtime::BufferPtr owners_on_device_;
  /// Float colours are corrected as logarithms above this, and as they are below.
  float knee_ = 0;
};

}  // namespace pixkiln::panorama
