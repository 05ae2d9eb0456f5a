// Draws the inputs that `scripts/run` works on, in the current folder: a page, a clip and three layers.
#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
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
  constexpr std::array<std::string_view, 4> lines{"", "  PIXKILN", "  PIXEL IN KILN", "  INK IN LINE"};
  const std::size_t line = row / 12;
  const std::size_t place = column / 7;
  if (line >= lines.size() || place >= lines.at(line).size() || column % 7 >= 5 || row % 12 >= 7)
    return false;
  const auto glyph = font.find(lines.at(line)[place]);
  return glyph != font.end() && (glyph->second.at(row % 12) >> (4 - column % 7) & 1) != 0;
}

void make_page() {
  std::mt19937 random(1);
  std::normal_distribution<double> grain(0, 7);
  pk::HostImage page = draw({600, 280, 3}, [&](int x, int y, int channel) {
    return (is_ink(x / 5, y / 5) ? 60 : 235 - 18 * channel - x / 25.0) + grain(random);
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
