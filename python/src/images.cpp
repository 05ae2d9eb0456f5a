// Pixels in and out. They cross as rows of bytes, which the Python half lays out.
#include <nanobind/ndarray.h>

#include <mutex>

#include "graph/node.hpp"
#include "keywords.hpp"

namespace pixkiln::python {
namespace {

template <typename Byte>
using ByteRows = nb::ndarray<Byte, nb::ndim<2>, nb::device::cpu>;

template <typename Byte>
std::size_t stride_of(const ByteRows<Byte>& rows, const Shape& shape) {
  const bool fits =
      rows.shape(0) == static_cast<std::size_t>(shape.height) && rows.shape(1) == shape.row_bytes();
  if (!fits) throw ArgumentError("the rows do not hold " + to_string(shape));
  return shape.height == 1 ? shape.row_bytes() : rows.stride(0);
}

PixelView view_of(const ByteRows<const std::uint8_t>& rows, int width, int channels, std::string_view type) {
  const Shape shape{width, static_cast<int>(std::min<std::size_t>(rows.shape(0), INT_MAX)), channels,
                    parse_sample(type)};
  return {shape, rows.data(), stride_of(rows, shape)};
}

Image upload_rows(const ByteRows<const std::uint8_t>& rows, int width, int channels, std::string_view type,
                  const Context& context) {
  const PixelView view = view_of(rows, width, channels, type);
  const nb::gil_scoped_release unlocked;
  return upload(view, context);
}

// Keeps an array alive. Any thread may let go of it, even under a lock that the interpreter's holder waits
// for. So the array is only noted then, and released by the next call that comes here.
class Loan {
 public:
  Loan(ByteRows<const std::uint8_t> rows, runtime::BufferPtr buffer)
      : rows_(std::move(rows)), buffer_(std::move(buffer)) {}
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    const std::scoped_lock lock(ended().mutex);
    ended().arrays.push_back(std::move(rows_));
  }

  static void release_ended() {
    std::vector<ByteRows<const std::uint8_t>> arrays;
    const std::scoped_lock lock(ended().mutex);
    arrays.swap(ended().arrays);
  }

 private:
  struct Ended {
    runtime::ForkSafeMutex mutex;
    std::vector<ByteRows<const std::uint8_t>> arrays;
  };

  static Ended& ended() {
    static auto* const all = new Ended;
    return *all;
  }

  ByteRows<const std::uint8_t> rows_;
  runtime::BufferPtr buffer_;
};

// A driver would go on reading the rows after the image is gone, so only the native device borrows them.
Image borrow_rows(const ByteRows<const std::uint8_t>& rows, int width, int channels, std::string_view type,
                  const Context& context) {
  Loan::release_ended();
  if (!context.runtime()->is_native()) return upload_rows(rows, width, channels, type, context);
  graph::Surface surface = wrap(view_of(rows, width, channels, type), context).node()->result();
  surface.buffer = {std::make_shared<Loan>(rows, surface.buffer), surface.buffer.get()};
  return graph::from_surface(context.runtime(), std::move(surface));
}

// The pixels, computed now, and in no memory that is borrowed.
Image detached(const Image& image) {
  graph::Surface surface = graph::evaluate(image);
  if (surface.buffer->borrowed) surface = graph::evaluate(graph::copy_of(image));
  return graph::from_surface(image.node()->device, std::move(surface), image.metadata());
}

nb::ndarray<nb::numpy, const std::uint8_t> rows_in_place(const Image& image) {
  std::unique_ptr<Download> download;
  const PixelView pixels = [&] {
    const nb::gil_scoped_release unlocked;
    download = std::make_unique<Download>(image);
    return download->pixels();
  }();
  const nb::capsule owner(download.release(),
                          [](void* held) noexcept { delete static_cast<Download*>(held); });
  return {pixels.row(0),
          {static_cast<std::size_t>(image.height()), image.shape().row_bytes()},
          owner,
          {static_cast<std::int64_t>(pixels.stride), 1}};
}

void download_rows(const Image& image, const ByteRows<std::uint8_t>& rows) {
  const std::size_t stride = stride_of(rows, image.shape());
  const nb::gil_scoped_release unlocked;
  download(image, rows.data(), stride);
}

using Block = std::shared_ptr<const std::vector<std::uint8_t>>;

nb::tuple metadata_of(const Image& image) {
  const Metadata& known = image.metadata();
  const auto& [resolution, position, profile] = known;
  const nb::object none = nb::none();
  const auto bytes_of = [&](const Block& block) {
    return block ? nb::bytes(block->data(), block->size()) : none;
  };
  return nb::make_tuple(resolution ? nb::make_tuple(resolution->x, resolution->y) : none,
                        position ? nb::make_tuple(position->x, position->y) : none, bytes_of(profile),
                        known.alpha, bytes_of(known.exif), bytes_of(known.xmp));
}

Image with_metadata(const Image& image, std::optional<std::pair<double, double>> resolution,
                    std::optional<std::pair<int, int>> position, const std::optional<nb::bytes>& profile,
                    bool alpha, const std::optional<nb::bytes>& exif, const std::optional<nb::bytes>& xmp) {
  const auto block_of = [](const std::optional<nb::bytes>& bytes) -> Block {
    if (!bytes) return nullptr;
    return std::make_shared<std::vector<std::uint8_t>>(bytes->c_str(), bytes->c_str() + bytes->size());
  };
  Metadata metadata{
      .icc_profile = block_of(profile), .alpha = alpha, .exif = block_of(exif), .xmp = block_of(xmp)};
  if (resolution) metadata.resolution = {resolution->first, resolution->second};
  if (position) metadata.position = {position->first, position->second};
  return image.with_metadata(std::move(metadata));
}

}  // namespace

void bind_images(nb::module_& module) {
  using Totals = std::vector<double> (*)(const Image&);
  nb::class_<Image>(module, "Image")
      .def("shape",
           [](const Image& image) {
             return nb::make_tuple(image.width(), image.height(), image.channels(), name(image.type()));
           })
      .def("context", &Image::context)
      .def("metadata", metadata_of)
      .def("with_metadata", with_metadata, nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg(),
           nb::arg().none(), nb::arg().none())
      .def("download", download_rows)
      .def("rows_in_place", rows_in_place)
      .def("detached", detached, Unlocked())
      .def("evaluate", &Image::evaluate, Unlocked())
      .def(
          "explain", [](const Image& image, bool source) { return explain(image, {source}); }, Unlocked())
      .def("sum", Totals{sum}, Unlocked())
      .def("mean", Totals{mean}, Unlocked())
      .def("min", Totals{min}, Unlocked())
      .def("max", Totals{max}, Unlocked());
  module.def("upload", upload_rows);
  module.def("borrow", borrow_rows);
  module.def("release_loans", Loan::release_ended);
  module.def("is_native", [](const Context& context) { return context.runtime()->is_native(); });
}

}  // namespace pixkiln::python
