#include <cmath>

#include "ops/denoise/means.hpp"
#include "ops/denoise/noise.hpp"
#include "tests/frame_test.hpp"
#include "tests/reference/video_pictures.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Denoise);

// From 38 to 218, and nowhere the same.
double waves(double x, double y) {
  return 128 + 40 * std::sin(x / 9 + std::sin(y / 13)) + 30 * std::sin(y / 7 + x * y / 3000) +
         20 * std::sin((x - y) / 23);
}

HostImage with_grain(const HostImage& clean, double deviation, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> grain;
  return reference::paint(clean.shape(), [&](int x, int y, int c) {
    return std::clamp(std::round(reference::sample(clean.view(), x, y, c) + deviation * grain(random)), 0.0,
                      clean.shape().type == Sample::u8 ? 255.0 : 65535.0);
  });
}

// The root of the mean square.
double error_of(const Image& image, const HostImage& clean) {
  const HostImage actual = download(image);
  const auto& [width, height, channels, type] = clean.shape();
  double sum = 0;
  for (int i = 0; i < width * height * channels; ++i) {
    const auto at = [&](const HostImage& of) {
      return reference::sample(of.view(), i / channels % width, i / channels / width, i % channels);
    };
    sum += std::pow(at(actual) - at(clean), 2);
  }
  return std::sqrt(sum / (width * height * channels));
}

TEST_P(Denoise, MeansEqualTheReference) {
  using namespace denoising;
  for (int round = 0; round < 10 && !HasFailure(); ++round) {
    const int depth = std::array{8, 8, 10, 16}.at(round % 4);
    // The first crosses a CPU's tiles both ways.
    const Shape shape{round == 0 ? 131 : pick(1, 40), round == 0 ? 25 : pick(1, 9), 1,
                      depth == 8 ? Sample::u8 : Sample::u16};
    const int top = (1 << depth) - 1;
    std::vector<HostImage> planes;
    while (planes.size() < 3)
      planes.push_back(reference::paint(
          shape, [&](int x, int, int) { return x % 16 < 8 ? pick(0, top / 4) : top - pick(0, top / 4); }));
    const auto working = [&](int i) { return working_plane({as_view(planes[i]), depth}); };
    const Likenesses frames =
        round % 3 == 2 ? Likenesses{working(0)} : Likenesses{working(0), working(1), working(2)};
    const Weighings weighings = weighings_for(frames, pick(200, 400), DenoiseStrength::medium, false);
    std::vector<reference::Candidates> candidates;
    for (const auto& [radius, spacing, bias, slope, gain, centre_gain] : weighings)
      candidates.push_back(
          {planes[candidates.size() % 3].view(), radius, spacing, bias, slope, gain, centre_gain});
    EXPECT_TRUE(same(non_local_means({as_view(planes[0]), depth}, frames, weighings),
                     reference::non_local_means(candidates, depth)))
        << to_string(shape);
  }
}

TEST_P(Denoise, FindsMotionAndUndoesIt) {
  using namespace denoising;
  for (const Point way : {Point{0, 0}, Point{3, -1}, Point{-21, 14}}) {
    const auto moved = [](Point by) {
      return reference::paint({203, 150},
                              [=](int x, int y, int) { return std::round(waves(x - by.x, y - by.y)); });
    };
    const Plane current{on_device(moved({}))};
    const Plane other{as_view(moved(way))};
    const Image undone = working_plane(other, find_motion(pyramid_of(current), pyramid_of(other)));
    const Rect inner{64, 16, 128, 112};
    const HostImage actual = download(undone);
    const HostImage expected = download(working_plane(current));
    EXPECT_TRUE(same(reference::part_of(actual.view(), inner), reference::part_of(expected.view(), inner)))
        << way.x;
  }
}

TEST_P(Denoise, MeasuresNoiseBesideBars) {
  using namespace denoising;
  const HostImage clean = reference::paint({163, 130}, [](int x, int y, int) { return waves(x, y); });
  const auto between_bars = [&](unsigned seed) {
    const HostImage noisy = with_grain(clean, 6, seed);
    return working_plane({on_device(reference::paint(clean.shape(), [&](int x, int y, int) {
      return y < 32 || y >= 96 ? 16 : reference::sample(noisy.view(), x, y);
    }))});
  };
  const Noise noise = measure_noise({{between_bars(1), std::nullopt, between_bars(2)}}, false).at(0);
  EXPECT_NEAR(noise.in_space / 16, 6, 0.5);
  EXPECT_NEAR(noise.in_time / 16, 6, 0.5);
}

TEST(Denoising, StillsLoseTheirNoiseAndKeepTheirAlpha) {
  for (const Shape& shape : {Shape{71, 50}, Shape{71, 50, 3, Sample::u16}, Shape{71, 50, 4}}) {
    const double level = shape.type == Sample::u8 ? 1 : 257;
    const HostImage clean = reference::paint(
        shape, [&](int x, int y, int c) { return std::round(level * (waves(x, y) + 9 * c)); });
    const Image noisy = upload(with_grain(clean, 10 * level, 1).view(), in_own_schedule());
    EXPECT_LT(error_of(denoise(noisy), clean), 4.5 * level);
    EXPECT_GT(error_of(denoise(noisy, {DenoiseStrength::light}), clean), error_of(denoise(noisy), clean));
    EXPECT_TRUE(same(denoise(noisy, {.noise = 0}), download(noisy)));
    EXPECT_LT(error_of(denoise(upload(clean.view(), in_own_schedule())), clean), 0.5 * level);
    if (shape.channels < 4) continue;
    const Image result = denoise(declare_alpha(noisy));
    EXPECT_TRUE(result.metadata().alpha);
    EXPECT_TRUE(same(split(result)[3], download(split(noisy)[3])));
  }
  EXPECT_REFUSED(denoise(upload(reference::noise({4, 4}, 1).view(), in_own_schedule()), {.noise = -1}),
                 "noise");
}

std::vector<Image> denoised_clip(const std::vector<HostImage>& pictures) {
  const FrameFormat format{PixelFormat::gray, pictures[0].shape().width, pictures[0].shape().height};
  VideoPipeline pipeline({format}, {.deinterlace = Deinterlace::off, .denoise = DenoiseStrength::medium});
  std::vector<Image> results;
  for (const HostImage& picture : pictures) {
    for (const TimedFrame& ready :
         pipeline.push({Frame(format, {upload(picture.view(), in_own_schedule())})}))
      results.push_back(ready.frame.planes()[0]);
  }
  results.push_back(pipeline.flush().at(0).frame.planes()[0]);
  return results;
}

// Texture as fine as noise, which only the neighbouring frames can tell from it.
HostImage gravel(int shift, int seed) {
  const HostImage stones = reference::noise({200, 64}, seed);
  return reference::paint({96, 64}, [&](int x, int y, int) {
    return std::round(waves((x + shift) * seed * seed, y * seed * seed) +
                      reference::sample(stones.view(), x + shift, y) / 12 - 10);
  });
}

TEST(Denoising, ClipsGainFromTheirNeighboursButNotAcrossACut) {
  std::vector<HostImage> clean;
  std::vector<HostImage> noisy;
  noisy.reserve(12);
  for (int i = 0; i < 12; ++i)
    noisy.push_back(with_grain(clean.emplace_back(gravel(3 * i, 1 + i / 8)), 8, i));
  const std::vector<Image> results = denoised_clip(noisy);
  const auto as_still = [&](int i) {
    return error_of(denoise(upload(noisy[i].view(), in_own_schedule())), clean[i]);
  };
  EXPECT_LT(error_of(results[6], clean[6]), 0.96 * as_still(6));
  EXPECT_LT(error_of(results[7], clean[7]), as_still(7));
  // After the cut, nothing of the first shot is left.
  noisy.erase(noisy.begin(), noisy.begin() + 8);
  EXPECT_TRUE(same(results[8], download(denoised_clip(noisy)[0])));
}

TEST(Denoising, CleanTextureStays) {
  for (const int speed : {0, 2}) {
    std::vector<HostImage> clean;
    while (clean.size() < 4) clean.push_back(gravel(speed * static_cast<int>(clean.size()), 1));
    const std::vector<Image> results = denoised_clip(clean);
    for (int i = 0; i < 4; ++i) EXPECT_TRUE(same(results[i], clean[i])) << speed << ", frame " << i;
  }
}

TEST(Denoising, TakesAnyFormatAndSize) {
  using enum PixelFormat;
  for (const PixelFormat pixels : {nv12, yuv410p, rgb24}) {
    VideoPipeline pipeline({{pixels, 33, 5}}, {.denoise = DenoiseStrength::strong});
    std::vector<TimedFrame> results;
    for (const int width : {33, 33, 33, 1, 1})
      std::ranges::copy(pipeline.push({noise_frame({pixels, width, 5}, in_own_schedule())}),
                        std::back_inserter(results));
    std::ranges::copy(pipeline.flush(), std::back_inserter(results));
    ASSERT_EQ(results.size(), 5);
    for (const TimedFrame& result : results)
      EXPECT_EQ(bytes_of(result.frame).size(), pipeline.output().frame.bytes());
  }
}

}  // namespace
}  // namespace pixkiln::test
