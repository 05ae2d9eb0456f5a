// OpenEXR. The data window is the position, each part is a page, and colours are stored times their alpha.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <fmt/format.h>

#include <cstring>
#include <thread>
#include <utility>

#include "base/limits.hpp"
#include "io/codecs.hpp"
#include "io/orientation.hpp"

namespace pixkiln::io {
namespace {

class ExrSource : public Imf::IStream {
 public:
  explicit ExrSource(Bytes file) : IStream(""), file_(file) {}
  bool read(char* to, int size) override {
    if (at_ > file_.size() || static_cast<std::size_t>(size) > file_.size() - at_)
      throw Iex::InputExc("The file ends early.");
    std::memcpy(to, file_.data() + at_, size);
    at_ += size;
    return at_ < file_.size();
  }
  std::uint64_t tellg() override { return at_; }
  void seekg(std::uint64_t place) override { at_ = place; }

 private:
  Bytes file_;
  std::uint64_t at_ = 0;
};

// A failure stays on the stream, where the encoder finds it: OpenEXR's destructors swallow exceptions.
class ExrSink : public Imf::OStream {
 public:
  explicit ExrSink(std::FILE* stream) : OStream(""), stream_(stream) {}
  void write(const char* from, int size) override { std::fwrite(from, 1, size, stream_); }
  std::uint64_t tellp() override { return ftello(stream_); }
  void seekp(std::uint64_t place) override { fseeko(stream_, static_cast<off_t>(place), SEEK_SET); }

 private:
  std::FILE* stream_;
};

std::vector<const char*> exr_channels(const Shape& shape) {
  std::vector<const char*> names = shape.channels < 3 ? std::vector{"Y"} : std::vector{"R", "G", "B"};
  if (has_alpha(shape)) names.push_back("A");
  return names;
}

Imf::FrameBuffer frame_over(HostImage& rows, Point corner) {
  const Shape& shape = rows.shape();
  Imf::FrameBuffer frame;
  const float* first = rows.row<float>(0);
  for (const char* channel : exr_channels(shape)) {
    frame.insert(channel, Imf::Slice::Make(Imf::FLOAT, first++, {corner.x, corner.y}, shape.width,
                                           shape.height, pixel_bytes(shape), rows.stride()));
  }
  return frame;
}

// Calls change(colour, alpha) for each colour of each pixel that is neither clear nor opaque.
template <typename Change>
void for_each_translucent(HostImage& image, Change change) {
  const Shape& shape = image.shape();
  for (int y = 0; y < shape.height && has_alpha(shape); ++y) {
    float* pixel = image.row<float>(y);
    for (int x = 0; x < shape.width; ++x, pixel += shape.channels) {
      const float alpha = pixel[shape.channels - 1];
      for (int c = 0; c + 1 < shape.channels && alpha > 0 && alpha < 1; ++c) change(pixel[c], alpha);
    }
  }
}

PageInfo describe_part(const Imf::Header& header) {
  const auto has = [&](const char* channel) { return header.channels().findChannel(channel) != nullptr; };
  const bool rgb = has("R") && has("G") && has("B");
  if (!rgb && (!has("Y") || has("RY")))
    throw BadFile("the EXR has neither the channels R, G and B, nor Y alone; save it as RGB");
  const auto& [from, to] = header.dataWindow();
  check_size(std::int64_t{to.x} - from.x + 1, std::int64_t{to.y} - from.y + 1);
  PageInfo page{{to.x - from.x + 1, to.y - from.y + 1, (rgb ? 3 : 1) + (has("A") ? 1 : 0), Sample::f32},
                {.position = Point{from.x, from.y}}};
  if (Imf::hasXDensity(header)) {
    const double across = Imf::xDensity(header);
    page.metadata.resolution = resolution_in(2, across, across * header.pixelAspectRatio());
  }
  // Any row would do, and no compression takes more than this many together.
  page.row_unit = 256;
  return page;
}

// OpenEXR allocates by the sizes in the headers before they can be asked for, so those are walked here first.
class ExrHeaders {
 public:
  static void check(Bytes file) {
    ExrHeaders headers(file);
    const bool several = Imf::isMultiPart(word(headers.take(8), 1));
    std::size_t parts = 0;
    while (headers.check_part()) {
      check_pages(++parts);
      if (!several) break;
    }
  }

 private:
  explicit ExrHeaders(Bytes file) : rest_(reinterpret_cast<const char*>(file.data()), file.size()) {}

  static std::int32_t word(std::string_view bytes, std::size_t index) {
    std::int32_t value = 0;
    std::memcpy(&value, &bytes[4 * index], sizeof value);
    return value;
  }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw BadFile("the EXR is damaged or cut short: it ends inside its header");
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  std::string_view take_name() {
    const std::string_view name = take(rest_.find('\0'));
    take(1);
    return name;
  }

  // False for the empty one that follows the last.
  bool check_part() {
    bool any = false;
    for (std::string_view name; !(name = take_name()).empty(); any = true) {
      take_name();
      const std::string_view value = take(static_cast<std::uint32_t>(word(take(4), 0)));
      const auto number = [&](std::size_t index) -> std::int64_t { return word(value, index); };
      if (name == "dataWindow" && value.size() == 16)
        check_size(number(2) - number(0) + 1, number(3) - number(1) + 1);
      if (name == "tiles" && value.size() == 9) check_size(number(0), number(1));
    }
    return any;
  }

  std::string_view rest_;
};

class ExrDecoder : public Decoder {
  // With a reader of its own, so that threads need no lock.
  template <typename Read>
  auto reading(Read read) const {
    try {
      ExrSource source(file_.bytes());
      Imf::MultiPartInputFile parts(source, 0, false);
      return read(parts);
    } catch (const Iex::BaseExc& error) {
      throw BadFile(fmt::format("the EXR is damaged, cut short or of a rare kind: {}", error.what()));
    }
  }

 public:
  explicit ExrDecoder(Input file) : file_(std::move(file)) {
    ExrHeaders::check(file_.bytes());
    pages_ = reading([](auto& parts) { return parts.parts(); });
  }

  [[nodiscard]] int pages() const override { return pages_; }
  [[nodiscard]] PageInfo describe(int page) const override {
    return reading([&](auto& parts) { return describe_part(parts.header(page)); });
  }
  [[nodiscard]] HostImage decode(int page) const override { return decode_rows(page, 0, max_side); }

  [[nodiscard]] HostImage decode_rows(int page, int top, int count) const override {
    return reading([&](Imf::MultiPartInputFile& parts) {
      const PageInfo info = describe_part(parts.header(page));
      HostImage rows(with_size(info.shape, info.shape.width, std::min(count, info.shape.height - top)));
      const Point corner{info.metadata.position->x, info.metadata.position->y + top};
      Imf::InputPart part(parts, page);
      part.setFrameBuffer(frame_over(rows, corner));
      part.readPixels(corner.y, corner.y + rows.shape().height - 1);
      for_each_translucent(rows, [](float& colour, float alpha) { colour /= alpha; });
      rows.metadata = info.metadata;
      return rows;
    });
  }

 private:
  Input file_;
  int pages_ = 0;
};

class ExrEncoder : public RowEncoder {
 public:
  ExrEncoder(const Shape& shape, const Metadata& metadata, const Output& file)
      : file_(file), sink_(file.stream()), next_(metadata.position.value_or(Point{})) {
    // The offsets of the rows are written last, at the start.
    if (ftello(file.stream()) < 0) throw_system_error(file.name(), "write");
    const Imath::Box2i window({next_.x, next_.y}, {next_.x + shape.width - 1, next_.y + shape.height - 1});
    Imf::Header header(window, window);
    header.compression() = Imf::PIZ_COMPRESSION;
    for (const char* channel : exr_channels(shape)) header.channels().insert(channel, Imf::FLOAT);
    if (const auto& resolution = metadata.resolution) {
      Imf::addXDensity(header, static_cast<float>(resolution->x));
      header.pixelAspectRatio() = static_cast<float>(resolution->y / resolution->x);
    }
    // OpenEXR compresses side by side only in a pool of its own, which the whole process shares.
    if (Imf::globalThreadCount() == 0)
      Imf::setGlobalThreadCount(static_cast<int>(std::thread::hardware_concurrency()));
    writing([&] { exr_.emplace(sink_, header); });
  }

  void add(const PixelView& rows) override {
    HostImage stored(rows);
    for_each_translucent(stored, [](float& colour, float alpha) { colour *= alpha; });
    writing([&] {
      exr_->setFrameBuffer(frame_over(stored, next_));
      exr_->writePixels(rows.shape.height);
      next_.y += rows.shape.height;
      if (next_.y > exr_->header().dataWindow().max.y) exr_.reset();
    });
  }

 private:
  template <typename Write>
  void writing(Write write) try {
    write();
    if (std::ferror(file_.stream()) != 0) throw_system_error(file_.name(), "write");
  } catch (const Iex::BaseExc& error) {
    throw FileError(fmt::format("{}: cannot write: {}", file_.name(), error.what()));
  }

  Output file_;
  ExrSink sink_;
  std::optional<Imf::OutputFile> exr_;
  Point next_;
};

}  // namespace

std::unique_ptr<Decoder> open_exr(Input file) {
  return std::make_unique<ExrDecoder>(std::move(file));
}

std::unique_ptr<RowEncoder> start_exr(const Shape& shape, const Metadata& metadata,
                                      const WriteOptions& /*options*/, const Output& file) {
  return std::make_unique<ExrEncoder>(shape, metadata, file);
}

}  // namespace pixkiln::io
