// Times pixkiln on the CPU beside OpenCV and Leptonica, in one run and on the same cores.
#include <fmt/core.h>
#include <leptonica/allheaders.h>

#include <map>
#include <opencv2/imgproc.hpp>
#include <opencv2/stitching/detail/blenders.hpp>

#include "bench/cases.hpp"
#include "bench/inputs.hpp"
#include "tests/peers/mats.hpp"
#include "tests/reference/pictures.hpp"

namespace pixkiln::bench {
namespace {

using test::to_mat;

double time_of(const std::function<void()>& work) {
  return median_milliseconds([&](std::size_t) { work(); }, [] {});
}

double time_function(void (*function)(cv::InputArray, cv::OutputArray)) {
  const cv::Mat input = to_mat(reference::noise(array_shape, 1).view()) * 2 + 0.01;
  cv::Mat output(input.size(), input.type());
  // These two use one core by themselves, so each core is given a part.
  return time_of([&] {
    cv::parallel_for_(
        cv::Range(0, input.rows),
        [&](const cv::Range& rows) { function(input.rowRange(rows), output.rowRange(rows)); },
        cv::getNumThreads());
  });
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

double time_threshold() {
  const HostImage page = reference::page(page_shape, 1);
  Pix* grey = pixCreate(page_shape.width, page_shape.height, 8);
  std::copy_n(page.row(0), page.stride() * page_shape.height,
              reinterpret_cast<std::uint8_t*>(pixGetData(grey)));
  const double milliseconds = time_of([&] {
    Pix* bits = pixThresholdToBinary(grey, 128);
    pixDestroy(&bits);
  });
  pixDestroy(&grey);
  return milliseconds;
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
  const std::map<std::string_view, Peer> peers{{"exp", {"OpenCV exp", [] { return time_function(cv::exp); }}},
                                               {"log", {"OpenCV log", [] { return time_function(cv::log); }}},
                                               {"chain", {"OpenCV LUT", time_table}},
                                               {"histogram", {"OpenCV calcHist", time_histogram}},
                                               {"threshold", {"Leptonica", time_threshold}},
                                               {"blend", {"OpenCV", time_blend}}};
  const Context context({.device = "cpu"});
  fmt::print("{}\n{:<12}{:>10}{:>10}{:>8}  peer\n", context.device().name, "case", "ms", "peer ms", "ratio");
  for (const Case& chosen : select_cases(names)) {
    const auto peer = peers.find(chosen.name);
    if (peer == peers.end()) continue;
    const double ours = measure(chosen, context).milliseconds;
    const double theirs = peer->second.milliseconds();
    fmt::print("{:<12}{:>10.2f}{:>10.2f}{:>8.2f}  {}\n", chosen.name, ours, theirs, theirs / ours,
               peer->second.name);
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
