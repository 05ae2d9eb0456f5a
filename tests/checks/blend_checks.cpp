#include "ops/fusion/measures.hpp"
#include "ops/fusion/registration.hpp"
#include "ops/panorama/blender.hpp"
#include "tests/checks/families.hpp"
#include "tests/reference/fusion.hpp"
#include "tests/reference/panorama.hpp"

namespace pixkiln::checks {
namespace {

void check_pyramids(const Context& context) {
  const HostImage pixels = noise({45, 11, 1, Sample::i16}, 1);
  const Image image = upload(pixels.view(), context);
  require_same("pyramid_down", pyramid_down(image), reference::pyramid_down(pixels.view()));
  require_same("pyramid_up", pyramid_up(image), reference::pyramid_up(pixels.view()));
  const HostImage faint =
      paint(pixels.shape(), [&](int x, int y, int) { return pixels.row<std::int16_t>(y)[x] / 8; });
  require_same("a collapsed pyramid", collapse_pyramid(laplacian_pyramid(upload(faint.view(), context), 2)),
               faint);
}

void check_multi_band(const Context& context) {
  // No image comes near its right end.
  const Rect area{-3, 2, 91, 19};
  const std::array photos{noise({40, 19, 3}, 1), noise({35, 15, 3}, 2)};
  const std::array masks{paint({40, 19}, [](int, int, int) { return 255; }), noise({35, 15}, 3)};
  const std::array<reference::Feed, 2> feeds{
      {{photos[0].view(), masks[0].view(), {-3, 2}}, {photos[1].view(), masks[1].view(), {23, 5}}}};
  MultiBandBlender blender({.bands = 2});
  blender.prepare(area);
  for (const reference::Feed& feed : feeds)
    blender.feed(upload(feed.image, context), upload(feed.mask, context), feed.corner);
  const Blended result = blender.blend();
  const reference::Blend expected = reference::multi_band_blend(area, feeds, {.bands = 2});
  require_same("the blended image", result.image, expected.image);
  require_same("the blended mask", result.mask, expected.mask);
}

// The reference takes the seams as they were found.
void check_panorama(const Context& context) {
  const Rect canvas{0, 0, 61, 23};
  const std::array<Point, 2> corners{{{0, 0}, {24, 2}}};
  const auto layer = [](const Shape& shape, int level) {
    const HostImage grain = noise(shape, level);
    return paint(shape,
                 [&](int x, int y, int c) { return c == 3 ? 255 : level + grain.row(y)[4 * x + c] / 4; });
  };
  const std::array pixels{layer({41, 23, 4}, 40), layer({37, 21, 4}, 90)};
  std::vector<reference::PlacedLayer> layers;
  std::vector<panorama::LayerInfo> infos;
  std::vector<panorama::LayerRows> parts;
  for (int i = 0; i < 2; ++i) {
    layers.push_back({pixels.at(i).view(), corners.at(i)});
    infos.push_back({pixels.at(i).shape(), {.position = corners.at(i)}});
    parts.push_back({i, 0, upload(pixels.at(i).view(), context)});
  }
  const LayerBlendOptions options{.levels = 2};
  panorama::Blender blender(context, panorama::Layout(infos, options), options);
  for (const panorama::LayerRows& rows : parts) blender.survey(rows);
  require(blender.plan(), "the overlap of two layers");
  const HostImage owners = download(blender.draw_owners(canvas, std::array<std::uint8_t, 3>{0, 1, 2}, 1));
  require(owners.row(9)[0] == 1 && owners.row(9)[60] == 2, "the seam");
  require_same("the panorama", blender.render(0, canvas.height, parts),
               reference::blend_along_seams(layers, {owners.view(), 1, 2}), 1);
}

void check_fusion(const Context& context) {
  const std::array pixels{noise({37, 19, 3}, 1), noise({37, 19, 3}, 2)};
  for (const Point corner : {Point{}, Point{5, 2}}) {
    const std::array<reference::PlacedLayer, 2> placed{{{pixels[0].view(), {}}, {pixels[1].view(), corner}}};
    const ShotFusionOptions options{.levels = 3, .wrap = corner == Point{} ? Wrap::both : Wrap::none};
    const Image result = fuse_shots({upload(pixels[0].view(), context),
                                     upload(pixels[1].view(), context).with_metadata({.position = corner})},
                                    options);
    require_same("the fused shots", result, reference::fuse_shots(placed, result.shape(), options), 1);
  }
}

// Any window on two rows of 0 and 1 holds both equally often, and one on a single value has no variety.
void check_entropy(const Context& context) {
  const Shape shape{21, 2, 1, Sample::f32};
  const Image stripes = upload(paint(shape, [](int, int y, int) { return y; }), context);
  require_same("the entropy", fusion::local_entropy(stripes, 3),
               paint(shape, [](int, int, int) { return 1; }), 1e-5);
  require_same("the entropy of one value", fusion::local_entropy(crop(stripes, {0, 0, 21, 1}), 3),
               paint(with_size(shape, 21, 1), [](int, int, int) { return 0; }));
}

void check_registration(const Context& context) {
  const Shape shape{35, 35};
  const std::complex<double> shift(0.6, -0.3);
  const fusion::Similarity found =
      fusion::refine_motion(upload(reference::blobs(shape, 1, 1, shift), context),
                            upload(reference::blobs(shape, 1), context), {})
          .motion;
  const std::complex<double> centre(17, 17);
  require(std::abs(found.factor * centre + found.shift - centre - shift) < 0.1,
          "the shift between two shots");
}

}  // namespace

std::vector<Check> blend_checks() {
  return {{"pyramids", check_pyramids}, {"multi-band", check_multi_band},
          {"panorama", check_panorama}, {"fusion", check_fusion},
          {"entropy", check_entropy},   {"registration", check_registration}};
}

}  // namespace pixkiln::checks
