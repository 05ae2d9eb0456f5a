#include <bit>

#include "ops/page/colour_marks.hpp"
#include "ops/page/layers.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

using page::Colour;

IN_BOTH_SCHEDULES(PageLayers);

constexpr Colour red_ink{220, 40, 40};
constexpr Colour navy_band{30, 55, 110};

bool lies_in(const Rect& area, int x, int y) {
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

bool bit_at(const PixelView& bits, int x, int y) {
  return (bits.row<std::uint32_t>(y)[x / 32] >> (31 - x % 32) & 1) != 0;
}

Colour colour_at(const PixelView& pixels, int x, int y) {
  const int channels = pixels.shape.channels;
  const std::uint8_t* pixel = pixels.row(y) + x * channels;
  return {pixel[0], pixel[channels / 2], pixel[channels - 1]};
}

// A page at 300 dpi, and the truth about its parts.
class DrawnPage {
 public:
  DrawnPage(int width, int height) : shape_{width, height}, pixels_(std::size_t{1} * width * height) {}

  void fill(const Rect& area, const Colour& colour) {
    within(area, 0, [&](Pixel& pixel, int, int) { pixel.colour = colour; });
  }

  void solid_ink(const Rect& area, const Colour& colour) {
    within(area, 0, [&](Pixel& pixel, int, int) { pixel = {colour, true}; });
  }

  void tint(const Rect& area, const Colour& colour) {
    fill(area, colour);
    within(area, page::block_side, [](Pixel& pixel, int, int) { pixel.ground = true; });
  }

  void picture(const Rect& area) {
    tint(area, {});
    within(area, 0, [](Pixel& pixel, int x, int y) {
      pixel.colour = {static_cast<std::uint8_t>(x / 16), static_cast<std::uint8_t>(y / 4), 128};
      pixel.ink = (x + y) % 3 == 0;
    });
    within(area, page::block_side, [](Pixel& pixel, int, int) { pixel.picture = true; });
  }

  /// Upright strokes, each with a halo that is not ink.
  void write(const Rect& area, const Colour& colour) {
    within(area, 0, [&](Pixel& pixel, int x, int) {
      const int phase = (x - area.x) % 14;
      if (phase > 5) return;
      pixel.ink = phase != 0 && phase != 5;
      for (std::size_t c = 0; c < 3; ++c)
        pixel.colour[c] = pixel.ink ? colour[c] : (colour[c] + 2 * pixel.colour[c]) / 3;
    });
  }

  [[nodiscard]] HostImage colours(int channels) const {
    return reference::paint({shape_.width, shape_.height, channels},
                            [&](int x, int y, int c) { return at(x, y).colour.at(c); });
  }

  [[nodiscard]] HostImage ink() const { return bits(&Pixel::ink); }

  template <typename Upload>
  [[nodiscard]] auto split(Upload upload, int channels = 3) const {
    return page::split_into_layers(
        upload(colours(channels)).with_metadata({Resolution{300, 300}}),
        {upload(ink()), upload(bits(&Pixel::ground)), upload(bits(&Pixel::picture))});
  }

 private:
  struct Pixel {
    Colour colour = page::white;
    bool ink = false;
    bool ground = false;
    bool picture = false;
  };

  [[nodiscard]] const Pixel& at(int x, int y) const { return pixels_[y * shape_.width + x]; }

  [[nodiscard]] HostImage bits(bool Pixel::*part) const {
    return reference::paint({shape_.width, shape_.height, 1, Sample::bit},
                            [&](int x, int y, int) { return at(x, y).*part ? 1 : 0; });
  }

  template <typename Change>
  void within(const Rect& area, int margin, Change change) {
    for (int y = std::max(area.y - margin, 0); y < std::min(area.y + area.height + margin, shape_.height);
         ++y) {
      for (int x = std::max(area.x - margin, 0); x < std::min(area.x + area.width + margin, shape_.width);
           ++x)
        change(pixels_[y * shape_.width + x], x, y);
    }
  }

  Shape shape_;
  std::vector<Pixel> pixels_;
};

// What a viewer makes of layers.
class ShownPage {
 public:
  explicit ShownPage(const std::variant<Image, page::Layers>& split)
      : layers_(std::get<page::Layers>(split)) {
    for (const page::Layer& layer : layers_) pixels_.push_back(download(layer.image));
  }

  [[nodiscard]] const page::Layers& layers() const { return layers_; }

  [[nodiscard]] Colour at(int x, int y, bool with_stencils = true) const {
    Colour shown = page::white;
    for (std::size_t i = 0; i < layers_.size(); ++i) {
      const Rect& area = layers_[i].area;
      const PixelView pixels = pixels_[i].view();
      if (!lies_in(area, x, y)) continue;
      if (pixels.shape.type != Sample::bit) {
        shown = colour_at(pixels, (x - area.x) * pixels.shape.width / area.width,
                          (y - area.y) * pixels.shape.height / area.height);
      } else if (with_stencils && bit_at(pixels, x - area.x, y - area.y)) {
        shown = layers_[i].colour;
      }
    }
    return shown;
  }

  /// How many stencils paint each pixel.
  [[nodiscard]] HostImage coats(const Shape& shape) const {
    return reference::paint({shape.width, shape.height}, [&](int x, int y, int) {
      int count = 0;
      for (std::size_t i = 0; i < layers_.size(); ++i) {
        const Rect& area = layers_[i].area;
        count += pixels_[i].shape().type == Sample::bit && lies_in(area, x, y) &&
                 bit_at(pixels_[i].view(), x - area.x, y - area.y);
      }
      return count;
    });
  }

 private:
  page::Layers layers_;
  std::vector<HostImage> pixels_;
};

page::Block plain_block(const PixelView& pixels, const PixelView& ink, const PixelView& near_ink,
                        const PixelView& ground, Point corner) {
  page::Block block{page::white, page::black};
  const auto rank = [](const Colour& colour) { return std::pair(page::brightness(colour), colour); };
  std::array<int, 3> sums{};
  const int bottom = std::min(corner.y + page::block_side, pixels.shape.height) - 1;
  for (int y = corner.y; y <= bottom; ++y) {
    for (int x = corner.x; x < std::min(corner.x + page::block_side, pixels.shape.width); ++x) {
      const Colour colour = colour_at(pixels, x, y);
      if (bit_at(ground, x, y)) block.backing = page::Backing::all_but_ink;
      if (!bit_at(near_ink, x, y)) {
        ++block.bare;
        block.stray += std::ranges::min(colour) < page::visible_below;
        for (std::size_t c = 0; c < 3; ++c) sums[c] += colour[c];
      }
      if (!bit_at(ink, x, y)) continue;
      ++block.ink;
      block.darkest = std::ranges::min(block.darkest, colour, {}, rank);
      block.lightest = std::ranges::max(block.lightest, colour, {}, rank);
      const int column = 0x80 >> (x - corner.x);
      block.columns |= column;
      if (y == corner.y) block.top |= column;
      if (y == bottom) block.bottom |= column;
    }
  }
  for (std::size_t c = 0; c < 3; ++c)
    block.ground[c] = (sums[c] + block.bare / 2) / std::max<int>(block.bare, 1);
  return block;
}

TEST_P(PageLayers, BlocksMatchTheReferenceAtAnySize) {
  for (int round = 0; round < 20; ++round) {
    const Shape shape{pick(1, 150), pick(1, 40), round % 2 == 0 ? 3 : 1};
    const auto scattered_bits = [&](int one_in) {
      return reference::paint({shape.width, shape.height, 1, Sample::bit},
                              [&](int, int, int) { return pick(1, one_in) == 1 ? 1 : 0; });
    };
    const HostImage pixels = reference::noise(shape, round);
    const HostImage ink = scattered_bits(1 + round * round);
    const HostImage near_ink = scattered_bits(1 + round % 3);
    const HostImage ground = scattered_bits(100);
    const page::Blocks blocks =
        page::survey_blocks(as_view(pixels), as_view(ink), as_view(near_ink), as_view(ground));
    using BlockBytes = std::array<std::uint8_t, sizeof(page::Block)>;
    page::for_each_cell(blocks.area(), [&](Point at) {
      const page::Block expected = plain_block(pixels.view(), ink.view(), near_ink.view(), ground.view(),
                                               {at.x * page::block_side, at.y * page::block_side});
      EXPECT_EQ(std::bit_cast<BlockBytes>(blocks[at]), std::bit_cast<BlockBytes>(expected))
          << to_string(shape) << ", block " << at.x << ", " << at.y;
    });
  }
}

TEST_P(PageLayers, BlackPrintIsBitsHoweverSoftOrBrown) {
  for (const Colour& ink : {Colour{20, 20, 20}, Colour{115, 115, 120}, Colour{90, 65, 45}}) {
    DrawnPage drawn(pick(301, 331), 131);
    drawn.write({10, 10, 280, 30}, ink);
    // A pale comma, a colour fringe, a speck that was kept, and one that was not.
    drawn.write({296, 34, 4, 8}, {170, 170, 170});
    drawn.write({100, 70, 3, 5}, {150, 120, 170});
    drawn.write({200, 110, 4, 4}, {190, 190, 190});
    drawn.fill({20, 110, 3, 3}, {60, 60, 60});
    EXPECT_TRUE(same(std::get<Image>(drawn.split(as_view)), drawn.ink()));
  }
  const DrawnPage blank(1, 1);
  EXPECT_TRUE(same(std::get<Image>(blank.split(on_device)), blank.ink()));
}

TEST_P(PageLayers, EachInkIsAStencilOfItsColourAndTogetherTheyAreAllTheInk) {
  const std::array<Colour, 4> inks{page::black, red_ink, Colour{48, 80, 192}, Colour{112, 112, 112}};
  const Shape shape{pick(200, 300), pick(190, 199)};
  DrawnPage drawn(shape.width, shape.height);
  for (int line = 0; line < 4; ++line) drawn.write({3 + 37 * line, 5 + 53 * line, 300, 40}, inks.at(line));
  const ShownPage shown(drawn.split(as_view));
  EXPECT_EQ(shown.layers().size(), inks.size());
  for (int line = 0; line < 4; ++line) EXPECT_EQ(shown.at(5 + 37 * line, 20 + 53 * line), inks.at(line));
  const HostImage ink = drawn.ink();
  const HostImage once =
      reference::paint(shape, [&](int x, int y, int) { return bit_at(ink.view(), x, y) ? 1 : 0; });
  EXPECT_TRUE(same(shown.coats(shape).view(), once.view()));
}

TEST_P(PageLayers, PaleInkIsStrengthenedAndStaysGrey) {
  DrawnPage drawn(201, 61);
  drawn.write({10, 10, 180, 30}, {235, 235, 235});
  EXPECT_EQ(ShownPage(drawn.split(on_device, 1)).at(12, 20), (Colour{115, 115, 115}));
}

TEST_P(PageLayers, AStampDoesNotColourThePrintThatItTouches) {
  DrawnPage drawn(301, 101);
  drawn.write({10, 10, 280, 30}, page::black);
  drawn.write({108, 40, 100, 50}, red_ink);
  const ShownPage shown(drawn.split(on_device));
  EXPECT_EQ(shown.at(110, 39), page::black);
  EXPECT_EQ(shown.at(110, 40), red_ink);
}

TEST_P(PageLayers, LettersOnTintsKeepTheirColoursAndLeaveNoTraceInTheBackground) {
  constexpr Colour highlighter{255, 240, 70};
  DrawnPage drawn(333, 401);
  drawn.tint({50, 20, 283, 70}, navy_band);
  drawn.write({70, 40, 200, 30}, {225, 230, 240});
  drawn.tint({20, 331, 200, 70}, highlighter);
  drawn.write({40, 350, 160, 30}, {25, 25, 20});
  const ShownPage shown(drawn.split(as_view));
  ASSERT_EQ(shown.layers().size(), 4);
  EXPECT_EQ(shown.layers()[0].area, (Rect{40, 8, 293, 96}));
  EXPECT_EQ(shown.at(72, 50), page::white);
  EXPECT_EQ(shown.at(42, 360), page::black);
  for (int x = 60; x < 210; ++x) {
    ASSERT_EQ(shown.at(x, 50, false), navy_band) << x;
    ASSERT_EQ(shown.at(x, 360, false), highlighter) << x;
  }
}

TEST_P(PageLayers, APictureIsOnlyInTheBackgroundAndAtHalfTheResolution) {
  DrawnPage drawn(2001, 121);
  drawn.picture({808, 16, 400, 80});
  const ShownPage shown(drawn.split(on_device));
  ASSERT_EQ(shown.layers().size(), 1);
  EXPECT_EQ(shown.layers()[0].image.shape(), (Shape{208, 48, 3}));
  EXPECT_LE(page::colour_distance(shown.at(1000, 50), {1000 / 16, 50 / 4, 128}), 2);
}

TEST_P(PageLayers, WhatIsVisibleButNeitherInkNorTintIsKept) {
  constexpr Colour pale_rule{170, 200, 240};
  DrawnPage drawn(301, 101);
  drawn.write({10, 10, 280, 30}, page::black);
  drawn.fill({0, 70, 301, 2}, pale_rule);
  EXPECT_EQ(ShownPage(drawn.split(on_device)).at(150, 71), pale_rule);
}

TEST_P(PageLayers, ADrawingWithinSolidInkIsNotFlattened) {
  constexpr Colour yellow{250, 210, 40};
  DrawnPage drawn(201, 151);
  drawn.solid_ink({10, 10, 180, 130}, navy_band);
  drawn.solid_ink({60, 73, 80, 3}, yellow);
  const ShownPage shown(drawn.split(on_device));
  for (int y = 10; y < 140; ++y) ASSERT_EQ(shown.at(100, y), y >= 73 && y < 76 ? yellow : navy_band) << y;
}

TEST_P(PageLayers, AnyNumberOfColoursMakesFewStencilsThatAllShow) {
  DrawnPage drawn(803, 403);
  for (int number = 0; number < 100; ++number) {
    const auto level = [](int step) { return static_cast<std::uint8_t>(step % 5 * 50); };
    drawn.write({number % 10 * 80, number / 10 * 40, 44, 20},
                {level(number), level(number / 5), level(number / 25)});
  }
  const ShownPage shown(drawn.split(on_device));
  EXPECT_LE(shown.layers().size(), 32);
  for (int number = 0; number < 100; ++number)
    EXPECT_LT(std::ranges::min(shown.at(number % 10 * 80 + 2, number / 10 * 40 + 9)), 200) << number;
}

}  // namespace
}  // namespace pixkiln::test
