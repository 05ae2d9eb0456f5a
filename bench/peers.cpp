// Times OpenCV, Leptonica and zimg, each straight after pixkiln, since a shared CPU's speed drifts. It prints
// a line of JSON for each.
#include <fmt/format.h>

#include <map>
#include <opencv2/imgproc.hpp>
#include <opencv2/stitching/detail/blenders.hpp>
#include <zimg++.hpp>

#include "base/stopwatch.hpp"
#include "bench/workloads.hpp"
#include "tests/peers/mats.hpp"
#include "tests/peers/pixes.hpp"
#include "tests/reference/pictures.hpp"

namespace pixkiln::bench {
namespace {

using test::to_mat;

// Work that takes seconds needs no batches, and is given the best of three runs.
double time_of(const std::function<void()>& work) {
  const auto once = [&] {
    const Stopwatch stopwatch;
    work();
    return 1000 * stopwatch.seconds();
  };
  if (const double first = once(); first > 1000) return std::min({first, once(), once()});
  return median_milliseconds([&](std::size_t) { work(); }, [] {});
}

// OpenCV runs these on one core, unless its caller hands out parts.
template <void (*Function)(cv::InputArray, cv::OutputArray), bool Split>
double time_function() {
  const cv::Mat input = to_mat(reference::noise(array_shape, 1).view()) * 2 + 0.01;
  const cv::Mat output(input.size(), input.type());
  const auto part = [&](const cv::Range& rows) { Function(input.rowRange(rows), output.rowRange(rows)); };
  return time_of([&] { cv::parallel_for_(cv::Range(0, input.rows), part, Split ? cv::getNumThreads() : 1); });
}

double time_table() {
  const cv::Mat input = to_mat(reference::noise({array_shape.width, array_shape.height}, 1).view());
  cv::Mat output;
  return time_of([&, table = chain_table()] { cv::LUT(input, table, output); });
}

double time_histogram() {
  const std::vector<cv::Mat> page{to_mat(reference::page(page_shape, 1).view())};
  cv::Mat counts;
  return time_of([&] { cv::calcHist(page, {0}, cv::noArray(), counts, {256}, {0, 256}); });
}

double time_leptonica(const HostImage& pixels, Pix* (*work)(Pix*)) {
  std::vector<test::OwnedPix> inputs;
  while (inputs.size() * bytes_of(pixels.shape()) < rotated_bytes)
    inputs.push_back(test::to_pix(pixels.view()));
  std::size_t call = 0;
  return time_of([&] { const test::OwnedPix result(work(inputs[call++ % inputs.size()].get())); });
}

double time_threshold() {
  return time_leptonica(reference::page(page_shape, 1),
                        [](Pix* grey) { return pixThresholdToBinary(grey, 128); });
}

double time_sauvola() {
  return time_leptonica(reference::page(page_shape, 1),
                        [](Pix* grey) { return test::sauvola_of(grey, 25, 0.34F); });
}

double time_dilation() {
  return time_leptonica(ruled_ink(), [](Pix* bits) { return pixDilateBrickDwa(nullptr, bits, 5, 5); });
}

double time_opening() {
  return time_leptonica(ruled_ink(), [](Pix* bits) { return pixOpenCompBrickDwa(nullptr, bits, 150, 1); });
}

// A frame on each core at a time, and planar already, since zimg has no NV12.
double time_scale() {
  const auto format_of = [](int width, int height) {
    zimgxx::zimage_format format;
    format.width = width;
    format.height = height;
    format.pixel_type = ZIMG_PIXEL_BYTE;
    format.subsample_w = format.subsample_h = 1;
    format.color_family = ZIMG_COLOR_YUV;
    return format;
  };
  // Luma, and below it the two chroma planes side by side.
  const auto point_at = [](auto buffer, HostImage& frame) {
    const auto stride = static_cast<std::ptrdiff_t>(frame.stride());
    std::uint8_t* chroma = frame.row(frame.shape().height * 2 / 3);
    buffer.plane[0] = {frame.row(0), stride, ZIMG_BUFFER_MAX};
    buffer.plane[1] = {chroma, stride, ZIMG_BUFFER_MAX};
    buffer.plane[2] = {chroma + stride / 2, stride, ZIMG_BUFFER_MAX};
    return buffer;
  };
  zimgxx::zfilter_graph_builder_params settings;
  settings.resample_filter = settings.resample_filter_uv = ZIMG_RESIZE_LANCZOS;
  settings.cpu_type = ZIMG_CPU_AUTO_64B;
  const auto graph = zimgxx::FilterGraph::build(format_of(uhd_frame.width, uhd_frame.height),
                                                format_of(full_hd.width, full_hd.height), &settings);
  const int cores = cv::getNumThreads();
  const int count = cores * static_cast<int>(rotated_bytes / uhd_frame.bytes() / cores + 1);
  std::vector<std::array<HostImage, 3>> work;
  work.reserve(count);
  for (int i = 0; i < count; ++i) {
    work.push_back({reference::photo({uhd_frame.width, uhd_frame.height * 3 / 2}, i),
                    HostImage(Shape{full_hd.width, full_hd.height * 3 / 2}),
                    HostImage(Shape{4096, static_cast<int>(graph.get_tmp_size() / 4096 + 1)})});
  }
  const auto scale_frames = [&](const cv::Range& frames) {
    for (int i = frames.start; i < frames.end; ++i) {
      auto& [source, target, scratch] = work[i];
      graph.process(point_at(zimgxx::zimage_buffer_const(), source),
                    point_at(zimgxx::zimage_buffer(), target), scratch.row(0));
    }
  };
  return time_of([&] { cv::parallel_for_(cv::Range(0, count), scale_frames, cores); }) / count;
}

double time_warp() {
  const cv::Mat photo = to_mat(reference::photo(photo_shape, 1).view());
  cv::Matx33d matrix;
  for (int i = 0; i < 9; ++i) matrix(i / 3, i % 3) = keystone.at(i / 3).at(i % 3);
  cv::Mat output;
  return time_of([&] {
    cv::warpPerspective(photo, output, matrix, photo.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  });
}

double time_blend() {
  std::vector<cv::Mat> photos(photo_count);
  for (int index = 0; index < photo_count; ++index)
    photos[index] = to_mat(reference::photo(photo_shape, index).view());
  const cv::Mat mask(photos[0].size(), CV_8U, 255);
  return time_of([&] {
    cv::detail::MultiBandBlender blender;
    blender.prepare(cv::Rect(0, 0, panorama.width, panorama.height));
    for (int index = 0; index < photo_count; ++index)
      blender.feed(photos[index], mask, {photo_corner(index).x, photo_corner(index).y});
    cv::Mat image;
    cv::Mat covered;
    blender.blend(image, covered);
  });
}

struct Peer {
  std::string_view name;
  double (*milliseconds)();
};

void compare(const std::vector<std::string>& names) {
  const std::multimap<std::string_view, Peer> peers{
      {"exp", {"OpenCV exp", time_function<cv::exp, false>}},
      {"exp", {"OpenCV exp, split over the cores", time_function<cv::exp, true>}},
      {"log", {"OpenCV log", time_function<cv::log, false>}},
      {"log", {"OpenCV log, split over the cores", time_function<cv::log, true>}},
      {"chain", {"OpenCV LUT", time_table}},
      {"histogram", {"OpenCV calcHist", time_histogram}},
      {"threshold", {"Leptonica", time_threshold}},
      {"sauvola", {"Leptonica", time_sauvola}},
      {"dilate5", {"Leptonica DWA", time_dilation}},
      {"open150", {"Leptonica composite DWA", time_opening}},
      {"scale", {"zimg, a frame on each core", time_scale}},
      {"warp", {"OpenCV warpPerspective", time_warp}},
      {"blend", {"OpenCV MultiBandBlender", time_blend}}};
  std::array<unsigned, 3> zimg{};
  zimg_get_version_info(zimg.data(), &zimg[1], &zimg[2]);
  const std::map<std::string_view, std::string> versions{
      {"OpenCV", cv::getVersionString()},
      {"Leptonica", fmt::format("{}.{}", LIBLEPT_MAJOR_VERSION, LIBLEPT_MINOR_VERSION)},
      {"zimg", fmt::format("{}.{}.{}", zimg[0], zimg[1], zimg[2])}};
  const Context context(ContextOptions{});
  for (const Case& chosen : select_cases(names)) {
    if (!peers.contains(chosen.name)) continue;
    const double ours = measure(chosen, context).milliseconds;
    for (auto [peer, end] = peers.equal_range(chosen.name); peer != end; ++peer) {
      fmt::print(R"({{"case": "{}", "peer": "{}", "version": "{}", "ms": {}, "our_ms": {}}}{})", chosen.name,
                 peer->second.name,
                 versions.at(peer->second.name.substr(0, peer->second.name.find_first_of(" ,"))),
                 peer->second.milliseconds(), ours, '\n');
    }
  }
}

}  // namespace
}  // namespace pixkiln::bench

int main(int argc, char** argv) try {
  pixkiln::bench::compare({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
