// The Blender's decisions on the host: the layout, the grid, the order of the layers, and their seams.
#include <fmt/format.h>
#include <xxhash.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "base/limits.hpp"
#include "base/profiles.hpp"
#include "base/syntax.hpp"
#include "base/text.hpp"
#include "ops/panorama/blender.hpp"
#include "ops/pyramid/filters.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {

Wrap parse_wrap(std::string_view name) {
  constexpr std::array<std::string_view, 4> names{"none", "horizontal", "vertical", "both"};
  const std::string lower = lowercase(name);
  if (lower == "open") return Wrap::none;
  if (lower == "horizontal+vertical" || lower == "vertical+horizontal") return Wrap::both;
  return static_cast<Wrap>(find_name("wrap mode", name, names));
}

}  // namespace pixkiln

namespace pixkiln::panorama {
namespace {

constexpr int most_blend_levels = 29;

void check_blend_options(std::string_view job, const LayerBlendOptions& options) {
  if (const auto levels = options.levels;
      levels && (*levels == 0 || *levels < -most_blend_levels || *levels > most_blend_levels)) {
    throw ArgumentError(fmt::format("{3}: {2} is {0}, and must be from 1 to {1}, or from -1 to -{1}", *levels,
                                    most_blend_levels, spell({"--levels", "levels", "levels"}), job));
  }
  if (const auto type = options.type;
      type && type != Sample::u8 && type != Sample::u16 && type != Sample::f32)
    throw ArgumentError(fmt::format("{}: the result can be u8, u16 or f32, and not {}", job, name(*type)));
}

// The least for which the layers have no more than `most` cells, and the canvas no more than memory allows.
int bits_for_cells(const Layout& layout, std::int64_t most) {
  constexpr std::int64_t most_on_canvas = 8 << 20;
  std::int64_t pixels = 0;
  for (const Rect& area : layout.areas) pixels += std::int64_t{area.width} * area.height;
  const std::int64_t canvas = std::int64_t{layout.shape.width} * layout.shape.height;
  int bits = 0;
  while (pixels >> (2 * bits) > most || canvas >> (2 * bits) > most_on_canvas) ++bits;
  return bits;
}

int finest_bits(const Layout& layout) {
  return bits_for_cells(layout, 8 << 20);
}

// Cells of up to 8 pixels serve speed. Only memory makes them larger.
int usual_bits(const Layout& layout, const LayerBlendOptions& options) {
  int bits = options.fine_seams ? 0 : std::min(bits_for_cells(layout, 1 << 19), 3);
  if (options.levels > 0) bits = std::min(bits, *options.levels - 1);
  return std::max(bits, finest_bits(layout));
}

std::uint64_t fingerprint(const Survey& layer) {
  std::vector<float> numbers;
  numbers.reserve(4 * layer.values.size());
  for (const auto& [colour, cover] : layer.values)
    numbers.insert(numbers.end(), {colour[0], colour[1], colour[2], static_cast<float>(cover)});
  return XXH3_64bits(numbers.data(), numbers.size() * sizeof(float));
}

// Larger ones first, so that a layer within another never shows.
auto rank_of(const Rect& area) {
  return std::tuple(-std::int64_t{area.width} * area.height, area.y, area.x, area.width);
}

// As in paste.cl.
Colour matched(Colour colour, const Colour& gain, float white) {
  const float whiteness =
      std::max(std::ranges::min(colour) / white - clipping_knee, 0.0F) / (1 - clipping_knee);
  for (int c = 0; c < 3; ++c)
    colour[c] =
        std::min(colour[c] * gain[c] + std::max(1 - gain[c], 0.0F) * white * whiteness * whiteness, white);
  return colour;
}

// Well below the typical value, and above the noise of what is nearly black.
float find_knee(std::span<const Survey> layers) {
  constexpr std::size_t every = 17;
  std::vector<float> sizes;
  for (const Survey& layer : layers) {
    for (std::size_t at = 0; at < layer.values.size(); at += every) {
      if (const float size = std::abs(layer.values[at].colour[1]); size > 0) sizes.push_back(size);
    }
  }
  return std::max(sizes.empty() ? 1 : median_of(sizes), 1e-15F) / 32;
}

}  // namespace

Rect checked_place(const Rect& area) {
  check_canvas(area.width, area.height);
  if (std::max(std::abs(std::int64_t{area.x}), std::abs(std::int64_t{area.y})) > max_position) {
    throw ArgumentError(
        fmt::format("the position {},{} is past the fixed limit of {}", area.x, area.y, max_position));
  }
  return area;
}

Layout::Layout(const std::vector<LayerInfo>& layers, const LayerBlendOptions& options, std::string_view job) {
  if (layers.empty() || layers.size() > nobody)
    throw ArgumentError(fmt::format("blend takes 1 to {} layers, and was given {}", nobody, layers.size()));
  check_blend_options(job, options);
  for (const LayerInfo& layer : layers) {
    const Point at = layer.metadata.position.value_or(Point{});
    areas.push_back(checked_place({at.x, at.y, layer.shape.width, layer.shape.height}));
  }
  const Rect canvas =
      std::accumulate(areas.begin(), areas.end(), checked_place(options.canvas.value_or(areas[0])), enclose);
  check_canvas(canvas.width, canvas.height);
  type = layers[0].shape.type;
  shape = {canvas.width, canvas.height, colour_channels(layers[0].shape) + 1, options.type.value_or(type)};

  std::vector<std::size_t> order(layers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return rank_of(areas[i]); });
  for (const std::size_t i : order) {
    if (!metadata.resolution) metadata.resolution = layers[i].metadata.resolution;
    if (!metadata.icc_profile) metadata.icc_profile = layers[i].metadata.icc_profile;
  }
  for (const LayerInfo& layer : layers) {
    if (!metadata.exif) metadata.exif = layer.metadata.exif;
  }
  metadata.position = Point{canvas.x, canvas.y};
  metadata.alpha = true;
  for (Rect& area : areas) area = {area.x - canvas.x, area.y - canvas.y, area.width, area.height};
}

bool Layout::needs_conversion(const LayerInfo& layer) const {
  const Profile from = profile_in_force(layer.metadata, layer.shape);
  const Profile to = profile_in_force(metadata, shape);
  // A profile's header has the date on which it was made.
  const auto body = [](const Profile& profile) {
    constexpr std::size_t header_bytes = 128;
    return std::span(*profile).subspan(std::min(header_bytes, profile->size()));
  };
  return from && to && !std::ranges::equal(body(from), body(to));
}

Image Layout::converted(const Image& image) const {
  if (!needs_conversion({image.shape(), image.metadata()})) return image;
  return upload(in_profile(Download(image).pixels(), image.metadata(), metadata.icc_profile),
                image.context());
}

Blender::Blender(Context context, Layout layout, const LayerBlendOptions& options)
    : context_(std::move(context)),
      layout_(std::move(layout)),
      options_(options),
      bits_(usual_bits(layout_, options)),
      surveys_(layout_.areas.size()) {}

Window Blender::grid() const {
  const Rect area = cells_under({0, 0, layout_.shape.width, layout_.shape.height}, bits_);
  const auto wraps = [&](Wrap way) { return options_.wrap == way || options_.wrap == Wrap::both; };
  return {area, {wraps(Wrap::horizontal) ? area.width : 0, wraps(Wrap::vertical) ? area.height : 0}};
}

void Blender::rank_layers() {
  std::vector<int> order(surveys_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int a, int b) {
    if (layout_.areas[a] == layout_.areas[b]) return fingerprint(surveys_[a]) < fingerprint(surveys_[b]);
    return rank_of(layout_.areas[a]) < rank_of(layout_.areas[b]);
  });
  std::vector<Survey> ranked;
  ranks_.resize(order.size());
  for (const int layer : order) {
    ranks_[layer] = static_cast<int>(ranked.size());
    ranked.push_back(std::move(surveys_[layer]));
  }
  surveys_ = std::move(ranked);
}

float Blender::prepare_colours() {
  const bool floats = is_float(layout_.type);
  gains_ = options_.match_exposure ? matching_gains(surveys_, floats ? HUGE_VALF : white_of(layout_.type))
                                   : std::vector(surveys_.size(), Colour{1, 1, 1});
  if (floats) knee_ = find_knee(surveys_);
  for (std::size_t i = 0; i < surveys_.size() && (floats || options_.match_exposure); ++i) {
    surveys_[i].window.share_each([&](int, int, std::size_t at) {
      Cell& cell = surveys_[i].values[at];
      if (!floats) cell.colour = matched(cell.colour, gains_[i], white_of(layout_.type));
      for (int c = 0; c < 3 && floats; ++c)
        cell.colour[c] = static_cast<float>(std::asinh(double{cell.colour[c] * gains_[i][c]} / knee_));
    });
  }
  // One of 255 steps is about a fiftieth of a middle grey's light.
  return floats ? 1.0F / 50 : white_of(layout_.type) / 255;
}

void Blender::follow_masks(const std::function<Mask(int)>& mask_of, Seams& seams) const {
  std::ranges::fill(seams.owners.values, nobody);
  const auto centre = [&](int cell) { return (cell << bits_) + (1 << bits_) / 2; };
  for (int layer = 0; layer < std::ssize(ranks_); ++layer) {
    const int rank = ranks_[layer];
    const Mask takes = layer == 0 ? Mask{} : mask_of(layer);
    surveys_[rank].window.for_each([&](int x, int y, std::size_t) {
      std::uint16_t& owner = seams.owners.at(x, y);
      if (seams.depths[rank](x, y) > 0 && (owner == nobody || takes({centre(x), centre(y)})))
        owner = static_cast<std::uint16_t>(rank);
    });
  }
}

int Blender::grid_levels(float half_widest_overlap) const {
  const auto halvings = [](int pixels) { return static_cast<int>(std::bit_width<unsigned>(pixels)) - 1; };
  int longest = 0;
  for (const Rect& area : layout_.areas) longest = std::max({longest, area.width, area.height});
  // A correction needs no overlap to spread in. A steeper fade than enblend's shows as a band in a clear sky.
  const int fitting = std::max(halvings(static_cast<int>(std::ldexp(half_widest_overlap, bits_))),
                               pyramid::fitting_levels(layout_.shape));
  const int levels = options_.levels > 0 ? *options_.levels : fitting + options_.levels.value_or(0);
  return std::max(std::min(levels, halvings(longest / 2)) - bits_, 1);
}

bool Blender::plan(const std::function<Mask(int)>& mask_of) {
  if (narrow_) {
    narrow_->make_comparable(surveys_);
    narrow_.reset();
  } else {
    rank_layers();
    seams_ = midway_seams(surveys_, grid());
    if (const std::vector<Point> cells = find_narrow_overlaps(surveys_, seams_.owners); !cells.empty()) {
      narrow_.emplace(cells, bits_);
      return false;
    }
  }
  Seams seams = std::move(seams_);
  const float unit = prepare_colours();
  if (mask_of) {
    follow_masks(mask_of, seams);
  } else if (options_.optimise_seams) {
    optimise_seams(surveys_, unit, seams);
  }
  owners_ = std::move(seams.owners);
  shown_.assign(std::size_t{nobody} + 1, false);
  for (const std::uint16_t owner : owners_.values) shown_[owner] = true;
  fields_ = correction_fields(device(), surveys_, owners_, grid_levels(seams.half_widest_overlap),
                              is_float(layout_.type));
  surveys_.clear();
  return true;
}

}  // namespace pixkiln::panorama
