// A frame is one image here: grey, RGB or RGBA.
#include "frames.hpp"

#include <fmt/format.h>

#include <mutex>
#include <utility>

#include "base/frame_layout.hpp"
#include "jobs/options.hpp"
#include "keywords.hpp"
#include "pixkiln/frame_files.hpp"

namespace pixkiln::python {
namespace {

// Lets one thread at a time work on the file, without Python's lock, and keeps the notices for it.
template <typename File>
class SharedFile {
 public:
  template <typename Work>
  auto use(const Work& work) {
    const nb::gil_scoped_release unlocked;
    const std::scoped_lock lock(mutex_);
    return work(file_);
  }

  JobControl control() {
    return {.notice = [this](const std::string& message) { notices_.push_back(message); }};
  }

  nb::list take_notices() {
    nb::list taken;
    for (const std::string& message : use([this](auto&) { return std::exchange(notices_, {}); }))
      taken.append(decoded(message));
    return taken;
  }

  void close() {
    use([](std::optional<File>& file) { file.reset(); });
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> notices_;
  std::optional<File> file_;
};

std::pair<int, int> pair_of(Ratio ratio) {
  return {ratio.numerator, ratio.denominator};
}

class RgbFrameReader {
 public:
  RgbFrameReader(const std::filesystem::path& path, const nb::dict& keywords, const Context& context) {
    VideoOptions options = options_from(jobs::video_options(), keywords);
    const PixelFormat pixels = options.picture.output.pixels.value_or(PixelFormat::rgb24);
    const FrameLayout& layout = layout_of(pixels);
    if (layout.family == ColourFamily::yuv || FrameFormat{pixels, 2, 2}.plane_shapes().size() > 1) {
      throw ArgumentError(fmt::format(
          "frames: format is '{}', and must make one image, as rgb24, rgb48, bgr24, rgba and gray do",
          layout.name));
    }
    options.picture.output.pixels = pixels;
    shared.use([&](std::optional<FrameReader>& file) {
      format = file.emplace(path, options, context, shared.control()).format();
      time_base = file->time_base();
    });
  }

  nb::object next() {
    const std::optional<TimedFrame> frame =
        shared.use([](std::optional<FrameReader>& file) { return file ? file->next() : std::nullopt; });
    if (!frame) return nb::none();
    return nb::make_tuple(frame->frame.planes()[0], frame->time, frame->duration);
  }

  SharedFile<FrameReader> shared;
  VideoFormat format;
  Ratio time_base;
};

Frame frame_of(const Image& image) {
  using enum PixelFormat;
  for (const PixelFormat pixels : {gray, gray16, rgb24, rgb48, rgba}) {
    const FrameFormat format{pixels, image.shape().width, image.shape().height};
    if (format.plane_shapes()[0] == image.shape()) return {format, {image}};
  }
  throw ArgumentError("a frame is grey or RGB of u8 or u16, or RGBA of u8; this one is " +
                      to_string(image.shape()));
}

// The file is opened with the first frame, which says its format.
class RgbFrameWriter {
 public:
  RgbFrameWriter(std::filesystem::path path, const nb::dict& keywords)
      : path_(std::move(path)), options_(options_from(jobs::video_options(), keywords)) {}

  void write(const Image& image, std::optional<double> time, double duration) {
    const Frame frame = frame_of(image);
    shared.use([&](std::optional<FrameWriter>& file) {
      if (!file) {
        // Here the rate is only for frames that come without times.
        VideoOptions options = options_;
        const Ratio rate = std::exchange(options.rate, std::nullopt).value_or(VideoFormat{}.rate);
        file.emplace(path_, VideoFormat{frame.format(), rate}, options, shared.control());
      }
      time ? file->write({frame, *time, duration}) : file->write(frame);
    });
  }

  void commit() {
    shared.use([&](std::optional<FrameWriter>& file) {
      if (!file) throw FileError(path_.string() + ": there are no frames to write");
      file->commit();
    });
  }

  SharedFile<FrameWriter> shared;

 private:
  std::filesystem::path path_;
  VideoOptions options_;
};

}  // namespace

void bind_frames(nb::module_& module) {
  nb::class_<RgbFrameReader>(module, "FrameReader")
      .def(nb::init<const std::filesystem::path&, const nb::dict&, const Context&>())
      .def("next", &RgbFrameReader::next)
      .def("size",
           [](const RgbFrameReader& own) {
             return std::pair(own.format.frame.width, own.format.frame.height);
           })
      .def("rate", [](const RgbFrameReader& own) { return pair_of(own.format.rate); })
      .def("time_base", [](const RgbFrameReader& own) { return pair_of(own.time_base); })
      .def("take_notices", [](RgbFrameReader& own) { return own.shared.take_notices(); })
      .def("close", [](RgbFrameReader& own) { own.shared.close(); });
  nb::class_<RgbFrameWriter>(module, "FrameWriter")
      .def(nb::init<std::filesystem::path, const nb::dict&>())
      .def("write", &RgbFrameWriter::write, nb::arg(), nb::arg().none(), nb::arg())
      .def("commit", &RgbFrameWriter::commit)
      .def("take_notices", [](RgbFrameWriter& own) { return own.shared.take_notices(); })
      .def("close", [](RgbFrameWriter& own) { own.shared.close(); });
}

}  // namespace pixkiln::python
