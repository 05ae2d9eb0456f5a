// A panorama's layers, from files to a file.
#pragma once

#include <optional>
#include <string>

#include "pixkiln/blend.hpp"
#include "pixkiln/files.hpp"
#include "pixkiln/jobs.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// Each of its pages is a layer.
struct LayerFile {
  std::filesystem::path path;
  /// Of the top left pixel, in place of what the file says. A layer with neither lies at 0,0.
  std::optional<Point> position{};
};

struct BlendOptions {
  LayerBlendOptions layers{};
  WriteOptions file{};
  /// If not empty, an image of the result's size in which each layer's share has a colour of its own.
  std::filesystem::path seams{};
  /// If not empty, the names of enblend's masks, such as "mask-%n.tif". Each layer after the first has one,
  /// which is white where it takes over from those before it.
  std::string save_masks{};
  /// Likewise. They take the place of the search for seams.
  std::string load_masks{};
  /// Writes only the largest rectangle of the result that has no pixel with alpha 0.
  bool crop = false;

  /// A structured binding takes the members up to `load_masks`, however many follow them.
  template <std::size_t index, typename Self>
  requires std::is_same_v<std::remove_cvref_t<Self>, BlendOptions>
  friend constexpr decltype(auto) get(Self&& self) {
    // NOLINTBEGIN(bugprone-use-after-move): each takes another member.
    return std::get<index>(std::forward_as_tuple(
        std::forward<Self>(self).layers, std::forward<Self>(self).file, std::forward<Self>(self).seams,
        std::forward<Self>(self).save_masks, std::forward<Self>(self).load_masks));
    // NOLINTEND(bugprone-use-after-move)
  }
};

/// What blend_layers() gives, as TIFF, PNG, JPEG or EXR. It works in tiles, so neither the layers nor the
/// result need fit any memory. Progress and the report count tiles. Layers that cannot be combined are
/// refused before any is decoded.
JobReport blend(const std::vector<LayerFile>& inputs, const std::filesystem::path& output,
                const BlendOptions& options = {}, const Context& context = Context::standard(),
                const JobControl& control = {});

}  // namespace pixkiln
#pragma GCC visibility pop

template <>
struct std::tuple_size<pixkiln::BlendOptions> : std::integral_constant<std::size_t, 5> {};

template <std::size_t index>
struct std::tuple_element<index, pixkiln::BlendOptions> {
  using type = std::remove_reference_t<decltype(get<index>(std::declval<pixkiln::BlendOptions&>()))>;
};
