#include <cmath>
#include <numeric>

#include "tests/checks/families.hpp"

namespace pixkiln::checks {
namespace {

void check_copy(const Context& context) {
  const HostImage pixels = noise({67, 9, 3}, 1);
  const Rect area{5, 1, 51, 7};
  require_same("copy", copy(crop(upload(pixels.view(), context), area)),
               reference::part_of(pixels.view(), area));
}

void check_channels(const Context& context) {
  const HostImage deep = noise({35, 6, 4, Sample::u16}, 1);
  const Image rgb = over_white(eight_bit(upload(deep.view(), context)));
  const Image reversed = unpack_rgb(pack_rgb(reorder(with_alpha(rgb), {2, 1, 0, 3})));
  require_same(
      "channels", merge({reversed, grey(rgb)}), paint({35, 6, 4}, [&](int x, int y, int c) {
        const auto byte = [&](int channel) { return deep.row<std::uint16_t>(y)[4 * x + channel] >> 8; };
        const auto on_white = [&](int channel) {
          return (byte(channel) * byte(3) + (255 - byte(3)) * 255) / 255;
        };
        return c < 3 ? on_white(2 - c) : (3 * on_white(0) + 5 * on_white(1) + 2 * on_white(2) + 5) / 10;
      }));
}

void check_arithmetic(const Context& context) {
  const auto formula = [](const Image& image) { return exp(0.45 * log(image + 1)); };
  const auto expected_of = [](const HostImage& pixels) {
    return paint({37, 5, 1, Sample::f32},
                 [&](int x, int y, int) { return std::pow(sample(pixels.view(), x, y) + 1, 0.45); });
  };
  const HostImage floats = noise({37, 5, 1, Sample::f32}, 1);
  require_same("exp and log", formula(upload(floats.view(), context)), expected_of(floats), 1e-6);
  const HostImage bytes = noise({37, 5}, 1);
  const Image image = upload(bytes.view(), context);
  require_same("a tabulated chain", formula(convert(image, {.to = Sample::f32})), expected_of(bytes), 2e-5);
  const HostImage table = noise({256, 1}, 2);
  require_same("lookup", lookup(image, upload(table.view(), context)) / 2 + 150,
               paint(bytes.shape(), [&](int x, int y, int) {
                 return std::min(std::nearbyint(table.row(0)[bytes.row(y)[x]] / 2.0) + 150, 255.0);
               }));
}

void check_totals(const Context& context) {
  const HostImage pixels = noise({131, 9}, 1);
  double total = 0;
  for (int y = 0; y < 9; ++y) total = std::accumulate(pixels.row(y), pixels.row(y) + 131, total);
  require(sum(upload(pixels.view(), context)).at(0) == total, "sum");
}

void check_own_code(const Context& context) {
  const HostImage pixels = noise({37, 5}, 1);
  Kernels own(context);
  own.add("shift", R"(kernel void shift(PK_IMAGE(uchar, out), PK_IMAGE(const uchar, in), int by) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < out_width && y < out_height) PK_ROW(out, y)[x] = PK_ROW(in, y)[(x + by) % in_width];
  })");
  require_same("a kernel of one's own",
               own.launch("shift", pixels.shape(), {upload(pixels.view(), context), 3}),
               paint(pixels.shape(), [&](int x, int y, int) { return pixels.row(y)[(x + 3) % 37]; }));
}

void check_blur(const Context& context) {
  const HostImage pixels = noise({45, 7}, 1);
  require_same("box_blur", box_blur(upload(pixels.view(), context), {5, 3}),
               reference::weighted_mean(pixels, {1, 1, 1, 1, 1}, {1, 1, 1}));
  // A large window takes other kernels, and a CPU has one for bytes alone.
  for (const Sample type : {Sample::u8, Sample::u16}) {
    const HostImage samples = noise({45, 4, 1, type}, 1);
    require_same("a large box_blur", box_blur(upload(samples.view(), context), {49, 3}),
                 reference::weighted_mean(samples, std::vector<double>(49, 1), {1, 1, 1}));
  }
}

void check_turn(const Context& context) {
  const HostImage pixels = noise({37, 21}, 1);
  require_same("turn", turn(upload(pixels.view(), context)),
               paint({21, 37}, [&](int x, int y, int) { return pixels.row(20 - x)[y]; }));
}

}  // namespace

std::vector<Check> array_checks() {
  return {{"copy", check_copy},     {"channels", check_channels}, {"arithmetic", check_arithmetic},
          {"totals", check_totals}, {"own-code", check_own_code}, {"blur", check_blur},
          {"turn", check_turn}};
}

}  // namespace pixkiln::checks
