#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include "base/layout.hpp"
#include "jobs/page_writer.hpp"
#include "jobs/tracker.hpp"
#include "pixkiln/panorama.hpp"

namespace pixkiln {
namespace {

using jobs::Tracker;

struct Source {
  std::string name;
  ImageReader reader;
  int page = 0;
  std::optional<HostImage> pixels{};
};

std::string kind_of(const Shape& shape) {
  return fmt::format("{} {}", name(shape.type), shape.channels < 3 ? "grey" : "RGB");
}

// blend_layers() checks the same, but cannot name the files.
void check_alike(const std::vector<Source>& sources) {
  const Shape& first = sources[0].pixels->shape();
  if (first.type != Sample::u8 && first.type != Sample::u16 && first.type != Sample::f32) {
    throw FileError(
        fmt::format("{}: it is {}, and layers must be u8, u16 or f32", sources[0].name, kind_of(first)));
  }
  for (const Source& source : sources) {
    if (kind_of(source.pixels->shape()) == kind_of(first)) continue;
    throw FileError(fmt::format("{}: it is {} while {} is {}; save all layers alike", source.name,
                                kind_of(source.pixels->shape()), sources[0].name, kind_of(first)));
  }
}

}  // namespace

JobReport blend(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                const BlendOptions& options, const Context& context, const JobControl& control) {
  if (inputs.empty()) throw ArgumentError("blend: there are no inputs");
  jobs::PageWriter writer(output, options.file);
  Tracker tracker(control);
  std::vector<Source> sources;
  for (const std::filesystem::path& input : inputs) {
    const ImageReader reader(input);
    for (int page = 0; page < reader.pages(); ++page) sources.push_back({input.string(), reader, page});
  }
  writer.open();
  tracker.timed(Tracker::decode, [&] {
    tbb::parallel_for(std::size_t{0}, sources.size(), [&](std::size_t i) {
      sources[i].pixels = sources[i].reader.decode(sources[i].page);
      tracker.count_item(std::ssize(sources));
    });
  });
  check_alike(sources);

  jobs::DownloadedPage result = tracker.timed(Tracker::device, [&] {
    std::vector<Image> layers;
    layers.reserve(sources.size());
    for (Source& source : sources) layers.push_back(upload(std::move(*source.pixels), context));
    sources.clear();
    return writer.fetch(blend_layers(layers, options.layers));
  });
  tracker.timed(Tracker::encode, [&] { writer.add(writer.compress(std::move(result))); });
  tracker.timed(Tracker::encode, [&] { writer.commit(); });
  return tracker.report();
}

}  // namespace pixkiln
