// Exposure brackets and focus stacks: one picture from the best parts of several shots of a scene.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pixkiln/panorama.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// How a pixel's weight falls as its grey leaves the optimum. All are equally wide at half their height.
enum class ExposureCurve { gaussian, lorentzian, half_sine, full_sine, bi_square };

/// What makes a pixel good. The names, defaults and texts are those of enfuse's options: see docs/fuse.md.
struct FusionWeights {
  /// Each from 0 to 1.
  double exposure_weight = 1;
  double saturation_weight = 0.2;
  double contrast_weight = 0;
  double entropy_weight = 0;

  /// White is 1.
  double exposure_optimum = 0.5;
  double exposure_width = 0.2;
  ExposureCurve exposure_weight_function = ExposureCurve::gaussian;
  std::string exposure_cutoff = "0%:100%";
  std::string grey_projector = "average";

  int contrast_window_size = 5;
  std::string contrast_edge_scale = "0";
  std::string contrast_min_curvature = "0";

  int entropy_window_size = 3;
  std::string entropy_cutoff = "0%:100%";

  bool operator==(const FusionWeights&) const = default;
};

struct ShotFusionOptions {
  FusionWeights weights{};
  /// Weighs by sharpness alone, in place of `weights`.
  bool focus = false;
  /// Each pixel's finest detail comes from its best shot alone. By default that is so only with `focus`.
  std::optional<bool> hard_mask{};
  /// First shifts, turns and scales each shot so that it fits the first.
  bool align = false;
  /// Of the pyramids, 1 to 29. By default as many as fit, and -1 to -29 take so many fewer.
  std::optional<int> levels{};
  Wrap wrap = Wrap::none;
  /// The result covers this as well as all shots.
  std::optional<Rect> canvas{};
  /// Of the result: u8, u16 or f32, in which white is 1. By default that of the shots.
  std::optional<Sample> type{};
};

/// Fuses grey or RGB shots of one type (u8, u16 or f32). They have one size, unless each has a position in
/// its metadata. Pixels with alpha 0 have no effect, nor have those that are not finite. The result has alpha
/// if a shot has, or if the shots do not each fill it. Computing it throws Error if a shot cannot be aligned.
Image fuse_shots(const std::vector<Image>& shots, const ShotFusionOptions& options = {});

struct FuseOptions {
  ShotFusionOptions shots{};
  WriteOptions file{};
  /// If not empty, the names of the files for each shot's weights, such as "softmask-%n.tif". After a colon
  /// may follow those of the hard masks.
  std::string save_masks{};
  /// Likewise. They take the place of the weights.
  std::string load_masks{};
};

/// What fuse_shots() gives, as TIFF, PNG, JPEG or EXR, and with alpha if the format has it. Memory does not
/// grow with the number of shots. One that cannot be aligned gets a notice, and is fused as it lies. If masks
/// are saved, `output` may be empty.
JobReport fuse(const std::vector<LayerFile>& inputs, const std::filesystem::path& output,
               const FuseOptions& options = {}, const Context& context = Context::standard(),
               const JobControl& control = {});

}  // namespace pixkiln
#pragma GCC visibility pop
