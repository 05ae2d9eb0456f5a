// Draws the inputs that `scripts/run` works on, in the current folder: a page, a clip and three layers.
#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include <numbers>
#include <pixkiln/pixkiln.hpp>
#include <random>

namespace pk = pixkiln;

namespace {

template <typename Value>
pk::HostImage draw(const pk::Shape& shape, Value value) {
  pk::HostImage image(shape);
  for (int y = 0; y < shape.height; ++y) {
    for (int at = 0; at < shape.width * shape.channels; ++at) {
      const double exact = value(at / shape.channels, y, at % shape.channels);
      image.row(y)[at] = static_cast<std::uint8_t>(std::clamp(exact, 0.0, 255.0));
    }
  }
  return image;
}

// In cells of a 5x7 font.
bool is_ink(int column, int row) {
  static const std::map<char, std::array<int, 7>> font{
      {'E', {31, 16, 16, 30, 16, 16, 31}}, {'I', {14, 4, 4, 4, 4, 4, 14}},
      {'K', {17, 18, 20, 24, 20, 18, 17}}, {'L', {16, 16, 16, 16, 16, 16, 31}},
      {'N', {17, 25, 25, 21, 19, 19, 17}}, {'P', {30, 17, 17, 30, 16, 16, 16}},
      {'X', {17, 17, 10, 4, 10, 17, 17}}};
  constexpr std::array<std::string_view, 6> lines{
      "PIXKILN PIXEL IN KILN INK IN LINE", "NINE PINK PIXIE LINEN PEN NIL KIN",
      "LIKE PINE PIPE LINK KEEP LINE PIN", "INK IN LINE PIXEL IN KILN PIXKILN",
      "LINEN PEN NIL KIN NINE PINK PIXIE", "KEEP LINE PIN LIKE PINE PIPE LINK"};
  if (column < 0 || row < 0) return false;
  const std::size_t line = row / 14;
  const std::size_t place = column / 7;
  if (line >= lines.size() || place >= lines.at(line).size() || column % 7 >= 5 || row % 14 >= 7)
    return false;
  const auto glyph = font.find(lines.at(line)[place]);
  return glyph != font.end() && (glyph->second.at(row % 14) >> (4 - column % 7) & 1) != 0;
}

// Yellowed, grainy, tilted by 3 degrees, and so shaded on the left that the paper there is darker than the
// ink on the right. No single threshold can read it.
void make_page() {
  constexpr pk::Shape shape{1100, 500, 3};
  constexpr double tilt = 3 * std::numbers::pi / 180;
  constexpr double cell = 4;
  constexpr double margin = 90;
  std::mt19937 random(1);
  std::normal_distribution<double> grain(0, 5);
  pk::HostImage page = draw(shape, [&](int x, int y, int channel) {
    const double across = x - shape.width / 2.0;
    const double down = y - shape.height / 2.0;
    const double column =
        (across * std::cos(tilt) - down * std::sin(tilt) + shape.width / 2.0 - margin) / cell;
    const double row = (across * std::sin(tilt) + down * std::cos(tilt) + shape.height / 2.0 - margin) / cell;
    const bool ink = is_ink(static_cast<int>(std::floor(column)), static_cast<int>(std::floor(row)));
    const double light = 0.35 + 0.65 * x / shape.width;
    return light * (ink ? 90 : 240 - 18 * channel) + grain(random);
  });
  page.metadata.resolution = pk::Resolution{300, 300};
  pk::write(pk::upload(std::move(page)), "page.png");
}

// Rings that grow finer outwards show any aliasing in a scaler.
void make_clip() {
  std::ofstream clip("clip.y4m", std::ios::binary);
  clip.exceptions(std::ios::failbit | std::ios::badbit);
  clip << "YUV4MPEG2 W640 H360 F25:1 Ip A1:1 C420mpeg2\n";
  for (int frame = 0; frame < 25; ++frame) {
    clip << "FRAME\n";
    const auto rings = [&](int x, int y, int) {
      return 126 + 100 * std::cos(std::pow(std::hypot(x - 320, y - 180), 2) / 300 - frame / 2.0);
    };
    for (const pk::HostImage& plane :
         {draw({640, 360}, rings), draw({320, 180}, [](int x, int, int) { return 88 + x / 4; }),
          draw({320, 180}, [](int, int y, int) { return 98 + y / 3; })}) {
      clip.write(plane.row<char>(0), std::streamsize{plane.shape().width} * plane.shape().height);
    }
  }
}

double landscape(int x, int y, int channel) {
  const double ridge = 150 + 35 * std::sin(x / 70.0) + 12 * std::sin(x / 19.0);
  if (y > ridge) return std::array{70, 120, 50}.at(channel) + 14 * std::sin(x / 5.0 + 4 * std::sin(y / 9.0));
  return std::array{110, 155, 215}.at(channel) + y / 6.0;
}

// Each with another exposure, as from a camera.
void make_layers() {
  for (int index = 0; index < 3; ++index) {
    const pk::Point corner{260 * index, 8 * (index % 2)};
    const double exposure = std::array{1.0, 0.85, 1.05}.at(index);
    pk::HostImage layer = draw({400, 260, 4}, [&](int x, int y, int channel) {
      return channel == 3 ? 255 : exposure * landscape(corner.x + x, corner.y + y, channel);
    });
    layer.metadata.position = corner;
    pk::write(pk::upload(std::move(layer)), "layer" + std::to_string(index) + ".tif");
  }
}

}  // namespace

int main() try {
  make_page();
  make_clip();
  make_layers();
} catch (const std::exception& error) {
  std::cerr << "make_samples: " << error.what() << '\n';
  return 1;
}
