#include "ops/fusion/shares.hpp"

#include <numbers>

#include "ops/arithmetic/exp_f32.cl.hpp"
#include "ops/fusion/measures.hpp"
#include "ops/fusion/weigh_shot.cl.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln::fusion {
namespace {

// The full width at half the height of each of the kernel's curves.
double half_height_width(ExposureCurve curve) {
  using std::numbers::ln2, std::numbers::pi, std::numbers::sqrt2;
  const std::array widths{2 * std::sqrt(2 * ln2), 2 * sqrt2, 2 * pi / 3, pi, 2 / std::sqrt(sqrt2)};
  return widths.at(static_cast<int>(curve));
}

}  // namespace

Shares::Shares(Canvas canvas, const ShotFusionOptions& options, const Stack& stack)
    : canvas_(std::move(canvas)),
      criteria_(options.weights, panorama::white_of(canvas_.shape.type)),
      by_focus_(options.focus),
      is_hard_(has_hard_mask(options)),
      stack_(stack),
      totals_(graph::allocate(*canvas_.device, canvas_.plane(Sample::f32))),
      shares_(graph::allocate(*canvas_.device, canvas_.plane(canvas_.level_type()))),
      // The kernel takes any surface in place of one that it does not use.
      winners_(is_hard_ ? graph::allocate(*canvas_.device, shares_.shape) : shares_),
      alphas_(canvas_.has_gaps ? graph::allocate_zeroed(*canvas_.device, canvas_.plane(canvas_.shape.type))
                               : shares_) {
  if (by_focus_ || stack.load_weights)
    criteria_.weights.exposure_weight = criteria_.weights.saturation_weight = 0;
}

Shares::Measured Shares::measure(const NumberedShot& shot) const {
  if (stack_.load_weights) return {.more = stack_.load_weights(shot.number)};
  const Measures measures(canvas_, shot.planes, shot.has_own_gaps);
  if (by_focus_) return {.more = measures.sharpness()};
  const FusionWeights& weights = criteria_.weights;
  Measured measured;
  if (weights.exposure_weight > 0 && (criteria_.grey != Projector{} || criteria_.exposure != Cutoffs{}))
    measured.greys = measures.exposed_grey(criteria_);
  if (weights.contrast_weight > 0) measured.more = measures.contrast(criteria_) * weights.contrast_weight;
  if (weights.entropy_weight > 0) {
    // enfuse's entropy runs up to white and not to 1, and people's settings are tuned to that.
    constexpr double entropy_scale = 255;
    const Image entropy = measures.entropy(criteria_) * (weights.entropy_weight * entropy_scale);
    measured.more = measured.more ? *measured.more + entropy : entropy;
  }
  return measured;
}

void Shares::launch(Task task, int number, const graph::Surface& shot, const Measured& measured,
                    const graph::Surface& totals) const {
  const FusionWeights& weights = criteria_.weights;
  const float white = panorama::white_of(canvas_.shape.type);
  const ExposureCurve curve = weights.exposure_weight_function;
  const double width =
      weights.exposure_width * half_height_width(ExposureCurve::gaussian) / half_height_width(curve);
  const std::array<float, 4> exposure{static_cast<float>(weights.exposure_weight),
                                      static_cast<float>(weights.exposure_optimum * white),
                                      static_cast<float>(1 / (width * white))};
  const auto surface_of = [&](const std::optional<Image>& image) {
    return image ? graph::evaluate(*image) : shot;
  };
  const auto write = [&] {
    return canvas_.start_program("weigh_shot", canvas_.shape.type)
        .define("STEP", "natural_exp")
        .add(kernels::exp_f32)
        .add(kernels::weigh_shot);
  };
  canvas_.launch(
      write, canvas_.shape,
      runtime::Arguments(
          shot, graph::size_of(canvas_.shape), canvas_.shape.channels, canvas_.has_gaps ? 1 : 0, task, number,
          exposure, curve, static_cast<float>(weights.saturation_weight), white, canvas_.whole_share(),
          graph::Int2{measured.greys ? 1 : 0, measured.more ? 1 : 0}, surface_of(measured.greys),
          surface_of(measured.more), totals, winners_, shares_, alphas_));
}

void Shares::weigh(const NumberedShot& shot) {
  const Measured measured = measure(shot);
  launch(is_hard_ ? Task::choose : Task::add, shot.number, shot.planes, measured, totals_);
  if (!stack_.save_weights) return;
  // The total of a first shot is its own weight.
  const graph::Surface weights = graph::allocate(*canvas_.device, totals_.shape);
  launch(Task::add, 0, shot.planes, measured, weights);
  stack_.save_weights(shot.number, canvas_.image_of(weights));
}

const graph::Surface& Shares::of(const NumberedShot& shot) {
  launch(is_hard_ ? Task::claim : Task::divide, shot.number, shot.planes,
         is_hard_ ? Measured{} : measure(shot), totals_);
  if (is_hard_ && stack_.save_choice) {
    // As enfuse writes it.
    constexpr double chosen = 255;
    stack_.save_choice(shot.number, convert(canvas_.image_of(shares_),
                                            {.to = Sample::f32, .scale = chosen / canvas_.whole_share()}));
  }
  return shares_;
}

}  // namespace pixkiln::fusion
