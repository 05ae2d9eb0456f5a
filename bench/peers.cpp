// Times pixkiln on the CPU beside OpenCV and Leptonica, in one run and on the same cores.
#include <fmt/core.h>

#include <map>
#include <opencv2/imgproc.hpp>
#include <opencv2/stitching/detail/blenders.hpp>

#include "bench/workloads.hpp"
#include "tests/peers/mats.hpp"
#include "tests/peers/pixes.hpp"
#include "tests/reference/pictures.hpp"

namespace pixkiln::bench {
namespace {

using test::to_mat;

double time_of(const std::function<void()>& work) {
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
  return median_milliseconds(
      [&](std::size_t call) { const test::OwnedPix result(work(inputs[call % inputs.size()].get())); },
      [] {});
}

double time_threshold() {
  return time_leptonica(reference::page(page_shape, 1),
                        [](Pix* grey) { return pixThresholdToBinary(grey, 128); });
}

template <int Radius>
double time_sauvola() {
  return time_leptonica(reference::page(page_shape, 1),
                        [](Pix* grey) { return test::sauvola_of(grey, Radius, 0.34F); });
}

double time_dilation() {
  return time_leptonica(ruled_ink(), [](Pix* bits) { return pixDilateBrickDwa(nullptr, bits, 5, 5); });
}

double time_opening() {
  return time_leptonica(ruled_ink(), [](Pix* bits) { return pixOpenCompBrickDwa(nullptr, bits, 150, 1); });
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
      {"sauvola", {"Leptonica", time_sauvola<25>}},
      {"sauvola99", {"Leptonica", time_sauvola<99>}},
      {"dilate5", {"Leptonica DWA", time_dilation}},
      {"open150", {"Leptonica composite DWA", time_opening}},
      {"blend", {"OpenCV", time_blend}}};
  const Context context({.device = "cpu"});
  fmt::print("{}\n{:<12}{:>10}{:>10}{:>8}  peer\n", context.device().name, "case", "ms", "peer ms", "ratio");
  for (const Case& chosen : select_cases(names)) {
    if (!peers.contains(chosen.name)) continue;
    const double ours = measure(chosen, context).milliseconds;
    for (auto [peer, end] = peers.equal_range(chosen.name); peer != end; ++peer) {
      const double theirs = peer->second.milliseconds();
      fmt::print("{:<12}{:>10.2f}{:>10.2f}{:>8.2f}  {}\n", chosen.name, ours, theirs, theirs / ours,
                 peer->second.name);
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
