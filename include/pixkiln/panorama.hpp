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
};

/// What blend_layers() gives, as TIFF, PNG, JPEG or EXR. It works in tiles, so neither the layers nor the
/// result need fit any memory. Progress and the report count tiles. Layers that cannot be combined are
/// refused before any is decoded.
JobReport blend(const std::vector<LayerFile>& inputs, const std::filesystem::path& output,
                const BlendOptions& options = {}, const Context& context = Context::standard(),
                const JobControl& control = {});

}  // namespace pixkiln
#pragma GCC visibility pop
