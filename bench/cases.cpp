#include "bench/cases.hpp"

#include <cstring>
#include <deque>

#include "base/text.hpp"
#include "bench/inputs.hpp"
#include "pixkiln/pixkiln.hpp"
#include "tests/reference/operations.hpp"

namespace pixkiln::bench {
namespace {

// Twice the largest cache that we know of, an H200's.
constexpr std::size_t rotated_bytes = std::size_t{120} << 20;

std::size_t bytes_of(const Shape& shape) {
  return shape.row_bytes() * shape.height;
}

void require_equal(const Image& actual, const PixelView& expected, double tolerance = 0) {
  const std::string difference = reference::difference(Download(actual).pixels(), expected, tolerance);
  if (!difference.empty())
    throw DeviceError("the benchmark's result is wrong, so it was not timed: " + difference);
}

Workload image_workload(const Context& context, const HostImage& input, const ImageFunction& operation,
                        const HostImage& expected, double tolerance = 0) {
  std::vector<Image> inputs;
  while (inputs.size() * bytes_of(input.shape()) < rotated_bytes)
    inputs.push_back(upload(input.view(), context));
  require_equal(operation(inputs[0]), expected.view(), tolerance);
  return {[=](std::size_t call) { operation(inputs[call % inputs.size()]).evaluate(); },
          bytes_of(input.shape()) + bytes_of(expected.shape())};
}

Workload copy_case(const Context& context) {
  const HostImage input = reference::noise({16384, 16384}, 1);
  return image_workload(context, input, copy, input);
}

// The inputs keep the results below 8, where 3 ulp are less than the tolerance.
Workload function_case(const Context& context, Image (*function)(const Image&), double (*exact)(double)) {
  const HostImage noise = reference::noise(array_shape, 1);
  const HostImage input =
      reference::paint(array_shape, [&](int x, int y, int) { return 0.01 + 2 * noise.row<float>(y)[x]; });
  return image_workload(
      context, input, function,
      reference::paint(array_shape, [&](int x, int y, int) { return exact(input.row<float>(y)[x]); }),
      1.5e-6);
}

Workload exp_case(const Context& context) {
  return function_case(context, exp, [](double value) { return std::exp(value); });
}

Workload log_case(const Context& context) {
  return function_case(context, log, [](double value) { return std::log(value); });
}

Workload chain_case(const Context& context) {
  const HostImage input = reference::noise({array_shape.width, array_shape.height}, 1);
  const auto chain = [](const Image& image) {
    return convert(exp(0.45 * log(convert(image, {.to = Sample::f32}) / 255 + 0.01)) * 255 - 3,
                   {.to = Sample::u8});
  };
  const std::array<std::uint8_t, 256> table = chain_table();
  return image_workload(context, input, chain, reference::paint(input.shape(), [&](int x, int y, int) {
                          return table.at(input.row(y)[x]);
                        }));
}

Workload histogram_case(const Context& context) {
  const HostImage page = reference::page(page_shape, 1);
  return image_workload(context, page, histogram, reference::histogram(page.view()));
}

Workload threshold_case(const Context& context) {
  const HostImage page = reference::page(page_shape, 1);
  return image_workload(
      context, page, [](const Image& image) { return threshold(image); },
      reference::threshold(page.view(), std::array{Threshold{}}));
}

Workload otsu_case(const Context& context) {
  const HostImage page = reference::page(page_shape, 1);
  return image_workload(context, page, otsu, reference::otsu(page.view()));
}

Frame scale_frame(const Frame& frame) {
  return convert(resize(frame, full_hd), PixelFormat::yuv420p);
}

// Filled with a frame whose scaling has been checked.
std::vector<FrameStaging> checked_stagings(const Context& context) {
  const HostImage bytes = reference::photo({uhd_frame.width, uhd_frame.height * 3 / 2}, 1);
  std::vector<FrameStaging> stagings;
  while (stagings.size() * uhd_frame.bytes() < rotated_bytes) {
    std::memcpy(stagings.emplace_back(uhd_frame, context).bytes().data(), bytes.row(0), uhd_frame.bytes());
  }
  const auto expected =
      reference::resize_frame(bytes.row(0), uhd_frame, full_hd.width, full_hd.height, full_hd.filter);
  const Frame scaled = scale_frame(stagings[0].upload());
  const std::uint8_t* next = expected.data();
  for (const Image& plane : scaled.planes()) {
    require_equal(plane, {plane.shape(), next, plane.shape().row_bytes()});
    next += bytes_of(plane.shape());
  }
  return stagings;
}

std::size_t scale_bytes() {
  return uhd_frame.bytes() + FrameFormat{PixelFormat::yuv420p, full_hd.width, full_hd.height}.bytes();
}

Workload scale_case(const Context& context) {
  std::vector<Frame> frames;
  for (FrameStaging& staging : checked_stagings(context)) frames.push_back(staging.upload());
  const auto start = [frames](std::size_t call) {
    const Frame scaled = scale_frame(frames[call % frames.size()]);
    for (const Image& plane : scaled.planes()) plane.evaluate();
  };
  return {start, scale_bytes()};
}

Workload scale_stream_case(const Context& context) {
  const auto start = [stagings = checked_stagings(context),
                      in_flight = std::deque<std::vector<Download>>()](std::size_t call) mutable {
    const Frame scaled = scale_frame(stagings[call % stagings.size()].upload());
    in_flight.emplace_back(scaled.planes().begin(), scaled.planes().end());
    if (in_flight.size() < 4) return;
    for (const Download& plane : in_flight.front()) std::ignore = plane.pixels();
    in_flight.pop_front();
  };
  return {start, scale_bytes()};
}

// The reference would take minutes for it all. Five bands reach less than 200 pixels, so it blends a
// window around a corner where four photos meet, and all but the window's rim must agree.
void check_blend(const Image& result, const std::vector<HostImage>& photos, const HostImage& mask) {
  constexpr Rect window{2688, 1888, 704, 704};
  constexpr Rect inner{224, 224, 256, 256};
  std::vector<reference::Feed> feeds;
  for (const int index : {0, 1, 3, 4}) {
    const Point corner = photo_corner(index);
    const Point from{std::max(window.x, corner.x), std::max(window.y, corner.y)};
    const Rect part{from.x - corner.x, from.y - corner.y, window.x + window.width - from.x,
                    window.y + window.height - from.y};
    feeds.push_back(
        {reference::part_of(photos[index].view(), part), reference::part_of(mask.view(), part), from});
  }
  const reference::Blend expected = reference::multi_band_blend(window, feeds, {});
  require_equal(crop(result, {window.x + inner.x, window.y + inner.y, inner.width, inner.height}),
                reference::part_of(expected.image.view(), inner));
}

Workload blend_case(const Context& context) {
  const HostImage mask =
      reference::paint({photo_shape.width, photo_shape.height}, [](int, int, int) { return 255; });
  std::vector<HostImage> photos;
  std::vector<std::pair<Image, Image>> inputs;
  for (int index = 0; index < photo_count; ++index) {
    photos.push_back(reference::photo(photo_shape, index));
    inputs.emplace_back(upload(photos.back().view(), context), upload(mask.view(), context));
  }
  const auto start = [inputs](std::size_t) {
    MultiBandBlender blender;
    blender.prepare(panorama);
    for (int index = 0; index < photo_count; ++index)
      blender.feed(inputs[index].first, inputs[index].second, photo_corner(index));
    const Blended result = blender.blend();
    result.image.evaluate();
    result.mask.evaluate();
    return result.image;
  };
  check_blend(start(0), photos, mask);
  return {start, photo_count * (bytes_of(photo_shape) + bytes_of(mask.shape())) +
                     7 * bytes_of({panorama.width, panorama.height})};
}

const std::vector<Case> all_cases{
    {"copy", "256 MiB, by a kernel", copy_case},
    {"exp", "8192x8192 f32", exp_case},
    {"log", "8192x8192 f32", log_case},
    {"chain", "8192x8192 u8: exp(0.45 * log(v/255 + 0.01)) * 255 - 3", chain_case},
    {"histogram", "4960x7016 grey", histogram_case},
    {"threshold", "4960x7016 grey to bits", threshold_case},
    {"otsu", "histogram, host step and threshold", otsu_case},
    {"scale", "NV12 3840x2160 to I420 1920x1080, Lanczos", scale_case},
    {"scale-stream", "the same, from host memory and back", scale_stream_case},
    {"blend", "six 4000x3000 RGB images to 10000x5200, 5 bands", blend_case},
};

}  // namespace

std::vector<Case> select_cases(const std::vector<std::string>& names) {
  if (names.empty()) return all_cases;
  std::vector<std::string_view> known(all_cases.size());
  std::transform(all_cases.begin(), all_cases.end(), known.begin(),
                 [](const Case& each) { return each.name; });
  std::vector<Case> chosen(names.size());
  std::transform(names.begin(), names.end(), chosen.begin(),
                 [&](const std::string& name) { return all_cases[find_name("benchmark", name, known)]; });
  return chosen;
}

}  // namespace pixkiln::bench
