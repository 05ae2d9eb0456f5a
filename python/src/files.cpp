// Image files, and their content as bytes.
#include "files/options.hpp"
#include "files/page_writer.hpp"
#include "keywords.hpp"

namespace pixkiln::python {
namespace {

nb::list messages(const std::vector<std::string>& notices) {
  nb::list list;
  for (const std::string& notice : notices) list.append(decoded(notice));
  return list;
}

void open_reader(ImageReader* reader, nb::handle source, const std::filesystem::path& name) {
  if (nb::bytes bytes; nb::try_cast(source, bytes, false)) {
    const nb::gil_scoped_release unlocked;
    new (reader) ImageReader({bytes.c_str(), bytes.c_str() + bytes.size()}, name.string());
  } else {
    const auto path = nb::cast<std::filesystem::path>(source);
    const nb::gil_scoped_release unlocked;
    new (reader) ImageReader(path);
  }
}

nb::list omissions_of(const Image& image, const std::filesystem::path& path, const WriteOptions& options) {
  const files::PageWriter writer(path, options);
  const io::Format& format = writer.format();
  return format.omissions != nullptr ? messages(format.omissions(image.metadata(), image.shape()))
                                     : nb::list();
}

}  // namespace

void bind_files(nb::module_& module) {
  nb::class_<ImageReader>(module, "Reader")
      .def("__init__", open_reader)
      .def("pages", &ImageReader::pages)
      .def("palette", &ImageReader::palette, Unlocked())
      .def("notices", [](const ImageReader& reader) { return messages(reader.notices()); })
      .def(
          "read",
          [](const ImageReader& reader, int page, int min_width, int min_height, bool indices,
             const Context& context) {
            std::ignore = context.runtime();
            if (min_width == 0 && min_height == 0 && !indices) return reader.read(page, context);
            return upload(reader.decode_with({min_width, min_height, indices}, page), context);
          },
          Unlocked());
  module.def("write", [](const Image& image, const std::filesystem::path& path, const nb::dict& keywords) {
    const WriteOptions options = options_from(files::file_options(), keywords);
    {
      const nb::gil_scoped_release unlocked;
      write(image, path, options);
    }
    return omissions_of(image, path, options);
  });
  module.def("encode", [](const Image& image, const std::string& format, const nb::dict& keywords) {
    const WriteOptions options = options_from(files::file_options(), keywords);
    const std::vector<std::uint8_t> content = [&] {
      const nb::gil_scoped_release unlocked;
      return encode(image, format, options);
    }();
    return nb::make_tuple(nb::bytes(content.data(), content.size()),
                          omissions_of(image, format, {.format = format}));
  });
}

}  // namespace pixkiln::python
