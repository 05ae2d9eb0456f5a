#include <opencv2/imgproc.hpp>

#include "pixkiln/canvas.hpp"
#include "pixkiln/filter.hpp"
#include "tests/device_test.hpp"
#include "tests/peers/mats.hpp"
#include "tests/reference/filters.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(OpenCVFilters);

// In the order of Border.
constexpr std::array cv_borders{cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT_101,
                                cv::BORDER_REFLECT, cv::BORDER_WRAP};

// OpenCV's filters take no wrapping border and no constant but 0, so they get a padded image.
cv::Mat with_cv_border(const HostImage& pixels, Border border, double value,
                       const std::function<void(const cv::Mat&, cv::Mat&)>& filter) {
  constexpr int margin = 12;
  cv::Mat framed;
  cv::Mat filtered;
  cv::copyMakeBorder(to_mat(pixels.view()), framed, margin, margin, margin, margin,
                     cv_borders.at(static_cast<int>(border)), cv::Scalar::all(value));
  filter(framed, filtered);
  return filtered({margin, margin, pixels.shape().width, pixels.shape().height});
}

Border border_of(int round) {
  return static_cast<Border>(round % cv_borders.size());
}

TEST_P(OpenCVFilters, PadIsCopyMakeBorder) {
  for (int round = 0; round < 100; ++round) {
    const HostImage pixels =
        reference::noise({pick(1, 70), pick(1, 9), pick(1, 4), number_types.at(round % 7)}, round);
    const PadOptions options{.all = pick(0, 40),
                             .left = pick(0, 40),
                             .top = pick(0, 20),
                             .border = border_of(round),
                             .value = {7}};
    cv::Mat expected;
    cv::copyMakeBorder(to_mat(pixels.view()), expected, *options.top, options.all, *options.left, options.all,
                       cv_borders.at(round % 5), cv::Scalar::all(7));
    ASSERT_TRUE(same(pad(round % 2 == 0 ? as_view(pixels) : wrap(pixels.view(), context()), options),
                     from_mat(expected)))
        << round;
  }
}

TEST_P(OpenCVFilters, ConvolveIsWithinOneOfFilter2D) {
  for (const Sample type :
       types_to_try(GetParam(), {Sample::u8, Sample::f32, Sample::u16, Sample::i16, Sample::f64})) {
    for (int round = 0; round < 30; ++round) {
      const HostImage pixels = reference::noise({pick(1, 90), pick(1, 25), pick(1, 4), type}, round);
      // A GPU has a program for each height.
      cv::Mat_<double> weights(GetParam() == Schedule::gpu ? 7 : pick(1, 8), pick(2, 9));
      ConvolveOptions options{.border = border_of(round), .value = {1}};
      const bool whole = round % 3 == 0;
      for (double& weight : weights) weight = pick(-2, 2) * (whole ? 1 : pick(1, 99) / 500.0);
      for (int y = 0; y < weights.rows; ++y)
        options.weights.emplace_back(weights[y], weights[y] + weights.cols);
      const cv::Mat expected =
          with_cv_border(pixels, options.border, 1,
                         [&](const cv::Mat& in, cv::Mat& out) { cv::filter2D(in, out, -1, weights); });
      ASSERT_TRUE(
          same(convolve(as_view(pixels), options), from_mat(expected), bound_for(type, whole ? 0 : 1)))
          << round;
    }
  }
}

TEST_P(OpenCVFilters, SeparableWeightsGiveSepFilter2DHoweverTheyAreGiven) {
  for (const Sample type :
       types_to_try(GetParam(), {Sample::u8, Sample::f32, Sample::u16, Sample::i16, Sample::f64})) {
    for (int round = 0; round < 30; ++round) {
      const HostImage pixels = reference::noise(
          {pick(1, 90), pick(1, 25), GetParam() == Schedule::gpu ? 1 : pick(1, 4), type}, round);
      std::vector<double> across(pick(4, 12));
      std::vector<double> down(pick(3, 12));
      for (double& weight : across) weight = pick(1, 20) / 100.0;
      for (double& weight : down) weight = pick(-9, 20) / 50.0;
      ConvolveOptions options{{across}, down, {}, border_of(round), {1}};
      const HostImage expected =
          from_mat(with_cv_border(pixels, options.border, 1, [&](const cv::Mat& in, cv::Mat& out) {
            cv::sepFilter2D(in, out, -1, across, down);
          }));
      const Image image = GetParam() == Schedule::gpu ? on_device(pixels) : wrap(pixels.view(), context());
      ASSERT_TRUE(same(convolve(image, options), expected, bound_for(type, 1))) << round;

      options.weights.clear();
      for (const double factor : std::exchange(options.down, {})) {
        for (double& weight : options.weights.emplace_back(across)) weight *= factor;
      }
      const Image multiplied_out = convolve(image, options);
      EXPECT_THAT(explain(multiplied_out), testing::Not(testing::HasSubstr("convolve_window")));
      ASSERT_TRUE(same(multiplied_out, expected, bound_for(type, 1))) << round;
    }
  }
}

TEST_P(OpenCVFilters, BlursTakeEveryBorder) {
  const HostImage pixels = reference::noise({43, 19}, 1);
  for (int round = 0; round < 10; ++round) {
    const Border border = border_of(round);
    const cv::Size box{pick(1, 24), pick(1, 24)};
    EXPECT_TRUE(
        same(box_blur(on_device(pixels), {box.width, box.height, border, {90}}),
             from_mat(with_cv_border(pixels, border, 90,
                                     [&](const cv::Mat& in, cv::Mat& out) { cv::blur(in, out, box); })),
             1));
    const auto gaussian = [](const cv::Mat& in, cv::Mat& out) { cv::GaussianBlur(in, out, {7, 7}, 1); };
    EXPECT_TRUE(same(gaussian_blur(on_device(pixels), {.border = border, .value = {90}}),
                     from_mat(with_cv_border(pixels, border, 90, gaussian)), 1));
  }
}

TEST_P(OpenCVFilters, DerivativesOfBytesAreExact) {
  const HostImage pixels = reference::noise({67, 23}, 1);
  for (const int size : {1, 3, 5, 7}) {
    const int depth = size == 7 ? CV_32F : CV_16S;
    cv::Mat expected;
    for (const auto& [dx, dy] : {std::pair(1, 0), {0, 1}, {2, 0}, {1, 1}, {1, 2}}) {
      if (GetParam() == Schedule::gpu && size == 1) continue;
      cv::Sobel(to_mat(pixels.view()), expected, depth, dx, dy, size);
      EXPECT_TRUE(same(sobel(on_device(pixels), {dx, dy, size}), from_mat(expected))) << dx << dy << size;
    }
    cv::Laplacian(to_mat(pixels.view()), expected, depth, size);
    EXPECT_TRUE(same(laplacian(as_view(pixels), {size}), from_mat(expected))) << size;
  }
  cv::Mat dx;
  cv::Mat dy;
  cv::Sobel(to_mat(pixels.view()), dx, CV_32F, 1, 0);
  cv::Sobel(to_mat(pixels.view()), dy, CV_32F, 0, 1);
  cv::magnitude(dx, dy, dx);
  EXPECT_TRUE(same(sobel(on_device(pixels)), from_mat(dx), 1e-3));
}

TEST_P(OpenCVFilters, MedianIsExact) {
  for (const int size : {3, 5, 7, 19}) {
    for (int round = 0; round < 10; ++round) {
      const HostImage pixels =
          reference::noise({pick(1, 99), pick(1, 20), GetParam() == Schedule::gpu ? 1 : 3}, round);
      const cv::Mat expected =
          with_cv_border(pixels, border_of(round), 99,
                         [&](const cv::Mat& in, cv::Mat& out) { cv::medianBlur(in, out, size); });
      ASSERT_TRUE(same(median(as_view(pixels), {size, border_of(round), {99}}), from_mat(expected))) << size;
    }
  }
  // OpenCV has few other types.
  for (const Sample type : types_to_try(
           GetParam(), {Sample::f32, Sample::u16, Sample::bit, Sample::i8, Sample::i32, Sample::f64})) {
    HostImage pixels = reference::noise({41, 11, type == Sample::bit ? 1 : 2, type}, 1);
    if (type == Sample::f32 || type == Sample::f64)
      pixels = reference::paint(pixels.shape(), [&](int, int, int) { return pick(-999, 999) / 7.0; });
    for (const int size : {3, 5, 9})
      EXPECT_TRUE(
          same(median(on_device(pixels), {size}), reference::ranked(pixels.view(), size, size * size / 2)))
          << name(type);
  }
}

TEST_P(OpenCVFilters, BilateralIsWithinOne) {
  for (const Shape shape : {Shape{53, 21, 1}, Shape{53, 21, 3}, Shape{53, 21, 1, Sample::f32}}) {
    const HostImage pixels = reference::photo(shape, 1);
    const double sigma = shape.type == Sample::u8 ? 30 : 0.1;
    for (const int size : {0, 4, 9}) {
      cv::Mat expected;
      cv::bilateralFilter(to_mat(pixels.view()), expected, size, sigma, 2.5);
      EXPECT_TRUE(same(bilateral(as_view(pixels), {size, sigma, 2.5}), from_mat(expected),
                       shape.type == Sample::u8 ? 1 : 1e-4));
    }
  }
}

TEST_P(OpenCVFilters, UnsharpAddsWhatTheBlurTakes) {
  const HostImage pixels = reference::photo({53, 21}, 1);
  cv::Mat floats;
  cv::Mat blurred;
  cv::Mat expected;
  to_mat(pixels.view()).convertTo(floats, CV_32F);
  cv::GaussianBlur(floats, blurred, {13, 13}, 2);
  cv::addWeighted(floats, 2.5, blurred, -1.5, 0, expected, CV_8U);
  EXPECT_TRUE(same(unsharp(on_device(pixels), {2, 1.5}), from_mat(expected), 1));
  EXPECT_TRUE(same(unsharp(on_device(pixels), {2, 1.5, 256}), pixels));
}

TEST_P(OpenCVFilters, CannyGivesItsEdges) {
  for (int round = 0; round < 24; ++round) {
    // The last is large enough for several strips.
    const Shape shape =
        round == 23 ? Shape{1500, 1100} : Shape{pick(1, 150), pick(1, 60), round % 3 == 0 ? 3 : 1};
    cv::Mat pixels = to_mat(reference::noise(shape, round).view());
    cv::GaussianBlur(pixels, pixels, {}, 0.3 * pick(1, 6));
    const CannyOptions options{pick(0, 600) / 10.0, pick(400, 1500) / 10.0,
                               round % 2 == 0 ? Norm::l2 : Norm::l1};
    cv::Mat expected;
    cv::Canny(pixels, expected, *options.low, *options.high, 3, options.norm == Norm::l2);
    const Image image = as_view(from_mat(pixels));
    ASSERT_TRUE(same(canny(image, options), bits_of(expected))) << round;
    if (shape.channels == 1) {
      ASSERT_TRUE(same(canny(convert(image, {.to = Sample::f32}), options), bits_of(expected))) << round;
    }
  }
}

TEST_P(OpenCVFilters, ResizeByAreaIsWithinOne) {
  for (const Sample type : {Sample::u8, Sample::f32}) {
    for (int round = 0; round < (GetParam() == Schedule::gpu ? 2 : 30); ++round) {
      const HostImage pixels = reference::noise({pick(60, 200), pick(40, 70), 3, type}, round);
      const cv::Size size{pick(1, 60), pick(1, 40)};
      cv::Mat expected;
      cv::resize(to_mat(pixels.view()), expected, size, 0, 0, cv::INTER_AREA);
      // OpenCV leaves out a pixel that is covered by less than a thousandth.
      ASSERT_TRUE(same(resize(on_device(pixels), {size.width, size.height, Filter::area}), from_mat(expected),
                       type == Sample::u8 ? 1 : 1e-3));
    }
  }
}

TEST_P(OpenCVFilters, ResizeByAreaKeepsSixteenBits) {
  const HostImage pixels = reference::noise({37, 23, 3, Sample::u16}, 1);
  cv::Mat expected;
  cv::resize(to_mat(pixels.view()), expected, {7, 4}, 0, 0, cv::INTER_AREA);
  EXPECT_TRUE(same(resize(on_device(pixels), {7, 4, Filter::area}), from_mat(expected), 1));
}

TEST_P(OpenCVFilters, EnlargedFloatsAndLabelsAgree) {
  const HostImage floats = reference::noise({23, 11, 3, Sample::f32}, 1);
  cv::Mat expected;
  cv::resize(to_mat(floats.view()), expected, {61, 37});
  EXPECT_TRUE(same(resize(on_device(floats), {61, 37, Filter::bilinear}), from_mat(expected), 1e-5));
  const HostImage labels = reference::noise({23, 11, 1, Sample::i32}, 1);
  cv::resize(to_mat(labels.view()), expected, {61, 7}, 0, 0, cv::INTER_NEAREST_EXACT);
  EXPECT_TRUE(same(resize(as_view(labels), {61, 7}), from_mat(expected)));
}

}  // namespace
}  // namespace pixkiln::test
