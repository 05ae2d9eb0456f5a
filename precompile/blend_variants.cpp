#include "ops/fusion/registration.hpp"
#include "ops/fusion/stack.hpp"
#include "ops/panorama/blender.hpp"
#include "variants.hpp"

namespace pixkiln::precompile {
namespace {

void call_pyramids(const Context& context) {
  for (const Sample type : {Sample::u8, Sample::i16}) {
    const std::vector<Image> levels = laplacian_pyramid(any_image({side, side, 1, type}, context), 1);
    collapse_pyramid(levels).evaluate();
    for (const Sample weight : {Sample::f32, Sample::i16})
      normalise_by_weights(levels[0], any_image({side, side, 1, weight}, context)).evaluate();
  }
}

void blend_bands(Sample type, const MultiBandOptions& options, const Context& context) {
  MultiBandBlender blender(options);
  blender.prepare({0, 0, side, side});
  blender.feed(any_image({side, side, 3, type}, context), any_image({side, side}, context), {});
  const Blended result = blender.blend();
  evaluate({result.image, result.mask});
}

void blend_panorama(const Shape& shape, Sample result, const Context& context) {
  const Image layer = any_image(shape, context);
  blend_layers({layer, layer.with_metadata({.position = Point{side / 2, 0}})}, {.type = result}).evaluate();
}

void call_blenders(const Context& context) {
  for (const Sample type : {Sample::u8, Sample::i16}) {
    for (const BlendWeights weights : {BlendWeights::f32, BlendWeights::i16}) {
      // With none the finest level is the coarsest too, and with two there is one between them.
      for (const int bands : {0, 2}) blend_bands(type, {bands, weights}, context);
    }
  }
  constexpr std::array types{Sample::u8, Sample::u16, Sample::f32};
  for (const Sample type : types) {
    for (int channels = 1; channels <= 4; ++channels) {
      for (const Sample result : types) blend_panorama({side, side, channels, type}, result, context);
    }
  }
  const Image layer = any_image({side, side}, context);
  panorama::Blender blender(context, panorama::Layout({{layer.shape(), {}}}, {}), {});
  do {
    blender.survey({0, 0, layer});
  } while (!blender.plan());
  blender.draw_owners({0, 0, side, side}, std::array<std::uint8_t, 2>{}, 1).evaluate();
}

void fuse_pair(const Shape& shape, const ShotFusionOptions& options, const Context& context) {
  const Image shot = any_image(shape, context);
  fuse_shots({shot, shot}, options).evaluate();
}

void call_fusions(const Context& context) {
  for (const Sample type : {Sample::u8, Sample::u16, Sample::f32}) {
    for (int channels = 1; channels <= 4; ++channels) fuse_pair({side, side, channels, type}, {}, context);
  }
  fuse_pair({side, side}, {.weights = {.entropy_weight = 1}}, context);
  const Image features = any_image({side, side}, context);
  fusion::refine_motion(features, features, {});
}

// The job's result always has alpha.
void call_hot_fusions(const Context& context) {
  for (const int channels : {3, 4}) {
    const Image shot = any_image({side, side, channels}, context);
    const auto read = [&](int, const auto& use) { use(panorama::LayerRows{0, 0, shot}); };
    const fusion::Fused fused = fusion::fuse_stack(context, {{shot.shape(), {}}}, {}, {read});
    evaluate({fused.rows(0, shot.shape()), fused.rows(0, {side, side, 4})});
  }
}

}  // namespace

void call_blends(const Context& context) {
  call_pyramids(context);
  call_blenders(context);
  call_fusions(context);
}

void call_hot_blends(const Context& context) {
  blend_bands(Sample::u8, {2}, context);
  blend_panorama({side, side, 4}, Sample::u8, context);
  call_hot_fusions(context);
}

}  // namespace pixkiln::precompile
