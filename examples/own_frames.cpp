// A player's loop: frames from its own decoder, in its own NV12 planes, come back deinterlaced, scaled and as
// BGRA in its own window's memory. Here the decoder draws a bar that moves from field to field.
#include <algorithm>
#include <array>
#include <iostream>
#include <pixkiln/video_pipeline.hpp>

namespace pk = pixkiln;

namespace {

constexpr int width = 720;
constexpr int height = 480;
constexpr std::size_t pitch = 768;

struct Decoder {
  std::vector<std::uint8_t> luma = std::vector<std::uint8_t>(pitch * height);
  std::vector<std::uint8_t> chroma = std::vector<std::uint8_t>(pitch * height / 2, 128);

  std::array<pk::PlaneView, 2> decode(int number) {
    std::ranges::fill(luma, 16);
    for (int y = 0; y < height; ++y) std::fill_n(&luma[y * pitch + 18 * (2 * number + y % 2)], 90, 235);
    return {{{luma.data(), pitch}, {chroma.data(), pitch}}};
  }
};

}  // namespace

int main() try {
  const pk::VideoFormat input{.frame = {.pixels = pk::PixelFormat::nv12,
                                        .width = width,
                                        .height = height,
                                        .fields = pk::FieldOrder::top_first},
                              .rate = {30, 1}};
  pk::VideoPipeline pipeline(
      input, {.bob = true, .output = {.pixels = pk::PixelFormat::bgra, .size = {.width = 360}}});

  const pk::FrameFormat shown = pipeline.output().frame;
  std::vector<std::uint32_t> window(static_cast<std::size_t>(shown.width) * shown.height);
  const auto show = [&](const std::vector<pk::TimedFrame>& frames) {
    for (const pk::TimedFrame& each : frames) {
      pk::download(each.frame, std::array{pk::PlaneBuffer{window.data(), shown.width * sizeof window[0]}});
      const auto row = window.begin() + shown.height / 2 * shown.width;
      const auto bar =
          std::find_if(row, row + shown.width, [](std::uint32_t pixel) { return (pixel & 255) > 128; });
      std::cout << "at " << each.time << " s the bar starts in column " << bar - row << '\n';
    }
  };

  Decoder decoder;
  for (int number = 0; number < 4; ++number)
    show(pipeline.push({pk::upload(input.frame, decoder.decode(number)), number / 30.0}));
  show(pipeline.flush());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
