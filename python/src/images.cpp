// Pixels in and out. They cross as rows of bytes, which the Python half lays out.
#include <nanobind/ndarray.h>

#include "jobs/options.hpp"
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

Image upload_rows(const ByteRows<const std::uint8_t>& rows, int width, int channels, std::string_view type,
                  const Context& context) {
  const Shape shape{width, static_cast<int>(std::min<std::size_t>(rows.shape(0), INT_MAX)), channels,
                    parse_sample(type)};
  const PixelView view{shape, rows.data(), stride_of(rows, shape)};
  const nb::gil_scoped_release unlocked;
  return upload(view, context);
}

void download_rows(const Image& image, const ByteRows<std::uint8_t>& rows) {
  const std::size_t stride = stride_of(rows, image.shape());
  const nb::gil_scoped_release unlocked;
  download(image, rows.data(), stride);
}

nb::tuple metadata_of(const Image& image) {
  const auto& [resolution, position, profile] = image.metadata();
  const nb::object none = nb::none();
  return nb::make_tuple(resolution ? nb::make_tuple(resolution->x, resolution->y) : none,
                        position ? nb::make_tuple(position->x, position->y) : none,
                        profile ? nb::bytes(profile->data(), profile->size()) : none, image.metadata().alpha);
}

Image with_metadata(const Image& image, std::optional<std::pair<double, double>> resolution,
                    std::optional<std::pair<int, int>> position, const std::optional<nb::bytes>& profile,
                    bool alpha) {
  Metadata metadata;
  metadata.alpha = alpha;
  if (resolution) metadata.resolution = {resolution->first, resolution->second};
  if (position) metadata.position = {position->first, position->second};
  if (profile) {
    metadata.icc_profile =
        std::make_shared<std::vector<std::uint8_t>>(profile->c_str(), profile->c_str() + profile->size());
  }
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
      .def("with_metadata", with_metadata, nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg())
      .def("download", download_rows)
      .def("evaluate", &Image::evaluate, Unlocked())
      .def(
          "explain", [](const Image& image, bool source) { return explain(image, {source}); }, Unlocked())
      .def("sum", Totals{sum}, Unlocked())
      .def("mean", Totals{mean}, Unlocked())
      .def("min", Totals{min}, Unlocked())
      .def("max", Totals{max}, Unlocked());
  module.def("upload", upload_rows);
  module.def(
      "count_pages", [](const std::filesystem::path& path) { return ImageReader(path).pages(); }, Unlocked());
  module.def("read", [](const std::filesystem::path& path, int page, const Context& context) {
    const auto [image, notices] = [&] {
      const nb::gil_scoped_release unlocked;
      std::ignore = context.runtime();
      const ImageReader reader(path);
      return std::pair(upload(reader.decode(page), context), reader.notices());
    }();
    nb::list messages;
    for (const std::string& notice : notices) messages.append(decoded(notice));
    return nb::make_tuple(image, messages);
  });
  module.def("write", [](const Image& image, const std::filesystem::path& path, const nb::dict& keywords) {
    const WriteOptions options = options_from(jobs::write_options(), keywords);
    const nb::gil_scoped_release unlocked;
    write(image, path, options);
  });
}

}  // namespace pixkiln::python
