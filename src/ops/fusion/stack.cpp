// Exposure fusion (Mertens, Kautz and Van Reeth), with enfuse's weights.
#include "ops/fusion/stack.hpp"

#include <fmt/format.h>

#include <deque>

#include "graph/declaration.hpp"
#include "ops/fusion/aligner.hpp"
#include "ops/fusion/band_sums.hpp"
#include "ops/fusion/shares.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace fusion {
namespace {

// So many shots stay on the device after they were weighed, and the rest are read again. Most brackets fit.
constexpr std::size_t most_kept_shots = 4;

class StackFusion {
 public:
  StackFusion(const Context& context, const std::vector<panorama::LayerInfo>& shots,
              const ShotFusionOptions& options, const Stack& stack)
      : options_(options),
        stack_(stack),
        layout_(lay_out_shots(shots, options)),
        has_own_gaps_(needs_alpha(shots, layout_) || is_float(layout_.type)),
        canvas_{context.runtime(), with_samples(layout_.shape, layout_.shape.channels - 1, layout_.type),
                has_own_gaps_ || options.align, options.wrap},
        shares_(canvas_, options, stack),
        motions_(shots.size()) {}

  Fused run() {
    std::deque<NumberedShot> kept = weigh_all();
    BandSums sums(canvas_, count_levels(canvas_.shape, options_.levels));
    const auto add_finest = [&](const NumberedShot& shot) {
      sums.add_finest(shot.planes, shares_.of(shot), shares_.alphas());
    };
    const int first_not_kept = static_cast<int>(kept.size());
    while (!kept.empty()) {
      stack_.run_step([&] {
        add_finest(kept.front());
        kept.pop_front();
        if (stack_.saves_memory) canvas_.device->release_spares();
        sums.add_coarser();
      });
    }
    for_each_shot(first_not_kept, [&](NumberedShot& shot) {
      move(shot);
      add_finest(shot);
      sums.add_coarser();
    });
    return {canvas_, sums.collapse(), has_own_gaps_ ? std::optional(shares_.alphas()) : std::nullopt};
  }

 private:
  std::deque<NumberedShot> weigh_all() {
    const std::size_t room = canvas_.device->choice().device.memory_bytes / 4;
    const std::size_t shot_bytes =
        padded_stride(canvas_.plane(layout_.type)) * canvas_.shape.height * canvas_.planes();
    std::deque<NumberedShot> kept;
    Aligner aligner;
    for_each_shot(0, [&](NumberedShot& shot) {
      if (options_.align && motions_.size() > 1) {
        const Alignment found = aligner.align(Measures(canvas_, shot.planes, has_own_gaps_));
        motions_[shot.number] = found.to_shot;
        if (!found.trouble.empty() && stack_.misaligned) stack_.misaligned(shot.number, found.trouble);
      }
      move(shot);
      shares_.weigh(shot);
      if (kept.size() < std::min(most_kept_shots, room / shot_bytes)) kept.push_back(shot);
    });
    return kept;
  }

  void for_each_shot(int first, const std::function<void(NumberedShot&)>& use) const {
    if (first == std::ssize(layout_.areas)) return;
    NumberedShot shot;
    stack_.read(first, [&](const panorama::LayerRows& rows) {
      const Rect& area = layout_.areas[rows.layer];
      if (rows.top == 0) shot = {rows.layer, start_shot(canvas_, area), has_own_gaps_};
      place_rows(canvas_, rows.pixels, {area.x, area.y + rows.top}, shot.planes);
      if (rows.top + rows.pixels.height() < area.height) return;
      use(shot);
      shot = {};
    });
  }

  void move(NumberedShot& shot) const {
    const std::optional<Similarity>& motion = motions_[shot.number];
    if (!motion) return;
    move_shot(canvas_, *motion, has_own_gaps_, shot.planes);
    shot.has_own_gaps = true;
  }

  const ShotFusionOptions& options_;
  const Stack& stack_;
  panorama::Layout layout_;
  /// Before any shot is moved.
  bool has_own_gaps_;
  Canvas canvas_;
  Shares shares_;
  std::vector<std::optional<Similarity>> motions_;
};

}  // namespace

bool fit_together(const panorama::LayerInfo& a, const panorama::LayerInfo& b) {
  return graph::size_of(a.shape) == graph::size_of(b.shape) || (a.metadata.position && b.metadata.position);
}

panorama::Layout lay_out_shots(const std::vector<panorama::LayerInfo>& shots,
                               const ShotFusionOptions& options) {
  // A hard mask holds the number of a shot in 16 bits.
  constexpr int most_shots = std::numeric_limits<std::int16_t>::max();
  if (shots.empty() || shots.size() > most_shots)
    throw ArgumentError(fmt::format("fuse takes 1 to {} shots, and was given {}", most_shots, shots.size()));
  panorama::Layout layout(shots, {options.levels, options.wrap, options.canvas, options.type}, "fuse");
  check_size(layout.shape.width, layout.shape.height);
  const Criteria checked(options.weights, panorama::white_of(layout.type));
  return layout;
}

bool needs_alpha(const std::vector<panorama::LayerInfo>& shots, const panorama::Layout& layout) {
  const Rect whole{0, 0, layout.shape.width, layout.shape.height};
  return std::ranges::any_of(shots, has_alpha, &panorama::LayerInfo::shape) ||
         std::ranges::any_of(layout.areas, [&](const Rect& area) { return area != whole; });
}

Image Fused::rows(int top, const Shape& shape) const {
  const auto part_of = [&](const graph::Surface& planes, int plane) {
    return canvas.image_of(planes.view({0, top, shape.width, shape.height}), plane);
  };
  const double scale =
      static_cast<double>(panorama::white_of(shape.type)) / panorama::white_of(canvas.shape.type);
  std::vector<Image> planes;
  for (int colour = 0; colour < canvas.shape.channels; ++colour) {
    const Image values = convert(part_of(colours, colour), {shape.type, scale / canvas.level_gain()});
    planes.push_back(alphas ? select(part_of(*alphas, 0) > 0.0, values, 0.0) : values);
  }
  if (!has_alpha(shape)) return merge(planes);
  if (!alphas) return with_alpha(merge(planes));
  planes.push_back(convert(part_of(*alphas, 0), {shape.type, scale}));
  return declare_alpha(merge(planes));
}

Fused fuse_stack(const Context& context, const std::vector<panorama::LayerInfo>& shots,
                 const ShotFusionOptions& options, const Stack& stack) {
  return StackFusion(context, shots, options, stack).run();
}

}  // namespace fusion

Image fuse_shots(const std::vector<Image>& shots, const ShotFusionOptions& options) {
  const std::vector<panorama::LayerInfo> infos = panorama::describe_alike("fuse", shots);
  for (const panorama::LayerInfo& shot : infos) {
    if (fusion::fit_together(shot, infos[0])) continue;
    throw ArgumentError(fmt::format("fuse: shots without positions must have one size, and two are {} and {}",
                                    to_string(infos[0].shape), to_string(shot.shape)));
  }
  panorama::Layout layout = fusion::lay_out_shots(infos, options);
  layout.metadata.alpha = fusion::needs_alpha(infos, layout);
  if (!layout.metadata.alpha) --layout.shape.channels;

  const auto fuse_all = [infos, options, layout](const std::vector<Image>& evaluated) {
    const auto read = [&](int first, const std::function<void(const panorama::LayerRows&)>& use) {
      for (int shot = first; shot < std::ssize(evaluated); ++shot)
        use({shot, 0, layout.converted(evaluated[shot])});
    };
    const auto misaligned = [](int shot, std::string_view trouble) {
      throw Error(fmt::format("fuse: the shot at index {} {}", shot, trouble));
    };
    return fusion::fuse_stack(evaluated[0].context(), infos, options, {read, misaligned})
        .rows(0, layout.shape);
  };
  return graph::make_later("fuse", layout.shape, shots, fuse_all).with_metadata(layout.metadata);
}

}  // namespace pixkiln
