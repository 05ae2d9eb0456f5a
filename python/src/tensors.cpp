// Tensors, and DLPack for those on a card. In host memory, NumPy speaks DLPack for them.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nanobind/ndarray.h>

#include "base/layout.hpp"
#include "keywords.hpp"

namespace pixkiln::python {
namespace {

struct ElementCode {
  const char* numpy;
  nb::dlpack::dtype dlpack;
};

// In the order of Element.
constexpr std::array<ElementCode, 9> element_codes{{
    {"?", nb::dtype<bool>()},
    {"u1", nb::dtype<std::uint8_t>()},
    {"i1", nb::dtype<std::int8_t>()},
    {"u2", nb::dtype<std::uint16_t>()},
    {"i2", nb::dtype<std::int16_t>()},
    {"i4", nb::dtype<std::int32_t>()},
    {"f4", nb::dtype<float>()},
    {"f8", nb::dtype<double>()},
    {"f2", {static_cast<std::uint8_t>(nb::dlpack::dtype_code::Float), 16, 1}},
}};

const ElementCode& code_of(const Tensor& tensor) {
  return element_codes.at(static_cast<std::size_t>(tensor.type()));
}

nb::capsule keeper_of(const Tensor& tensor) {
  return nb::capsule(new Tensor(tensor), [](void* held) noexcept { delete static_cast<Tensor*>(held); });
}

// Without a framework, nanobind gives DLPack's own capsule.
nb::ndarray<> capsule_of(const Tensor& tensor) {
  const std::vector<std::size_t> shape(tensor.shape().begin(), tensor.shape().end());
  return {tensor.data(),
          shape.size(),
          shape.data(),
          keeper_of(tensor),
          nullptr,
          code_of(tensor).dlpack,
          nb::device::cuda::value,
          tensor.cuda_device().value()};
}

Image image_from_cuda(const nb::ndarray<nb::ro>& array, const Context& context) {
  const auto element = static_cast<Element>(
      std::ranges::find(element_codes, array.dtype(), &ElementCode::dlpack) - element_codes.begin());
  if (element >= Element::f16)
    throw nb::type_error(
        "an image cannot have this type; convert it to bool, uint8, int8, uint16, int16, int32, float32 or "
        "float64");
  std::vector<std::size_t> sizes(array.shape_ptr(), array.shape_ptr() + array.ndim());
  if (sizes.size() < 2 || sizes.size() > 3 || std::ranges::max(sizes) > max_side ||
      (sizes.size() == 3 && sizes[2] > 4)) {
    throw ArgumentError(fmt::format("an image is (height, width) or (height, width, channels), not ({})",
                                    fmt::join(sizes, ", ")));
  }
  sizes.push_back(1);
  const Shape shape{static_cast<int>(sizes[1]), static_cast<int>(sizes[0]), static_cast<int>(sizes[2]),
                    element == Element::boolean ? Sample::u8 : static_cast<Sample>(element)};

  // The stride along an axis of size 1 may be anything.
  const auto steps_by = [&](std::size_t axis, std::int64_t samples) {
    return sizes[axis] == 1 || array.stride(axis) == samples;
  };
  const bool interleaved = steps_by(2, 1) && steps_by(1, shape.channels);
  const std::int64_t row = std::int64_t{shape.width} * (interleaved ? shape.channels : 1);
  const std::int64_t stride = shape.height == 1 ? row : array.stride(0);
  if (stride < row || !(interleaved || (steps_by(1, 1) && array.stride(2) > 0)))
    throw ArgumentError(
        "the rows of this array on the card have gaps or run backwards; make it contiguous first");
  const std::size_t size = sample_bytes(shape.type);
  const CudaView view{{shape, array.data(), stride * size}, interleaved ? 0 : array.stride(2) * size};

  const nb::gil_scoped_release unlocked;
  if (element != Element::boolean) return upload_from_cuda(view, context);
  if (shape.channels > 1)
    throw ArgumentError(fmt::format("an image of bool has one channel, and this has {}", shape.channels));
  return threshold(upload_from_cuda(view, context), {0, Ink::bright});
}

void describe_batch(DeclaredOptions<BatchOptions>& declare) {
  declare.number("width", &BatchOptions::width, "", 1, max_side);
  declare.number("height", &BatchOptions::height, "", 1, max_side);
  declare.choice("fit", &BatchOptions::fit, "", {"crop", "stretch", "pad"});
  declare.named("filter", &BatchOptions::filter, "", parse_filter);
  declare.number("channels", &BatchOptions::channels, "");
  declare.list("mean", &BatchOptions::mean, "");
  declare.list("std", &BatchOptions::std, "");
  declare.number("background", &BatchOptions::background, "", 0, 1);
  declare.choice("dtype", &BatchOptions::type, "", {"float32", "float64", "float16"}, Element::f32);
  declare.flag("shrink", &BatchOptions::shrink, "");
}

nb::tuple load(const nb::list& sources, const nb::dict& keywords, const Context& context) {
  static const auto declared = declare_job("load_batch", describe_batch);
  BatchOptions options = options_from(declared, keywords);
  std::vector<std::string> notices;
  options.notice = [&](const std::string& notice) { notices.push_back(notice); };
  std::vector<BatchInput> inputs;
  for (const nb::handle source : sources) {
    if (nb::bytes bytes; nb::try_cast(source, bytes, false)) {
      inputs.emplace_back(std::span(static_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
    } else {
      inputs.emplace_back(nb::cast<std::filesystem::path>(source));
    }
  }
  Tensor batch = [&] {
    const nb::gil_scoped_release unlocked;
    return load_batch(inputs, options, context);
  }();
  nb::list told;
  for (const std::string& notice : notices) told.append(decoded(notice));
  return nb::make_tuple(std::move(batch), told);
}

}  // namespace

void bind_tensors(nb::module_& module) {
  nb::class_<Tensor>(module, "Tensor")
      .def("describe",
           [](const Tensor& tensor) {
             return nb::make_tuple(tensor.shape(), code_of(tensor).numpy, tensor.cuda_device(),
                                   reinterpret_cast<std::uintptr_t>(tensor.data()));
           })
      .def("on_host", &Tensor::on_host, Unlocked())
      .def("host_bytes",
           [](const Tensor& tensor) {
             return nb::ndarray<nb::numpy, std::uint8_t>(tensor.data(), {tensor.bytes()}, keeper_of(tensor));
           })
      .def("capsule", capsule_of);
  module.def(
      "cuda_sharing",
      [](const Context& context) {
        const auto [device, obstacle] = cuda_sharing(context);
        return std::pair(device, obstacle);
      },
      Unlocked());
  module.def(
      "to_tensor", [](const Image& image, bool channels_first) { return to_tensor(image, {channels_first}); },
      Unlocked());
  module.def("upload_from_cuda", image_from_cuda);
  module.def("load_batch", load);
}

}  // namespace pixkiln::python
