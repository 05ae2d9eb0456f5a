// Fuses a stack of shots that need not be in memory together.
#pragma once

#include "ops/fusion/shot.hpp"
#include "pixkiln/fuse.hpp"

namespace pixkiln::fusion {

/// Where the shots come from. Each is known by its number in the layout. Only `read` must be given.
struct Stack {
  /// Gives all rows of the shots from `first` on, in order. It is called at most twice.
  std::function<void(int first, const std::function<void(const panorama::LayerRows&)>& use)> read;
  /// Is given the end of a sentence that starts with the shot's name.
  std::function<void(int shot, std::string_view trouble)> misaligned{};
  /// Runs each step that is not part of reading, so that a job can time and cancel it.
  std::function<void(const std::function<void()>&)> run_step = [](const auto& step) { step(); };
  /// Frees the buffers of the shots that are done, which a later fusion would have to allocate again.
  bool saves_memory = false;
  /// The images of these three are planes of f32 of the result's size. Those given last for the call only.
  std::function<Image(int shot)> load_weights{};
  std::function<void(int shot, const Image& weights)> save_weights{};
  /// With a hard mask: 255 where the shot is the best, and else 0.
  std::function<void(int shot, const Image& choice)> save_choice{};
};

inline bool has_hard_mask(const ShotFusionOptions& options) {
  return options.hard_mask.value_or(options.focus);
}

/// Only shots that each have a position may differ in size.
bool fit_together(const panorama::LayerInfo& a, const panorama::LayerInfo& b);

/// The layout has alpha. Throws ArgumentError for wrong options.
panorama::Layout lay_out_shots(const std::vector<panorama::LayerInfo>& shots,
                               const ShotFusionOptions& options);

/// Whether the result can be anything but opaque, leaving aside floats that are not finite.
bool needs_alpha(const std::vector<panorama::LayerInfo>& shots, const panorama::Layout& layout);

struct Fused {
  Canvas canvas;
  graph::Surface colours;
  std::optional<graph::Surface> alphas;

  /// Some rows of the result, from `top` on. `shape` says how many, of what type, and whether with alpha.
  [[nodiscard]] Image rows(int top, const Shape& shape) const;
};

Fused fuse_stack(const Context& context, const std::vector<panorama::LayerInfo>& shots,
                 const ShotFusionOptions& options, const Stack& stack);

}  // namespace pixkiln::fusion
