// Cropping, turning and framing, from the same operations on planes.
#include <fmt/format.h>

#include <cmath>

#include "base/layout.hpp"
#include "graph/node.hpp"
#include "graph/sink.hpp"
#include "ops/frames/samples.hpp"
#include "ops/frames/surround.cl.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/orientation.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

// Where a pixel of the frame lies in one of its planes.
Point place_in_plane(const FrameLayout& layout, std::size_t plane, Point pixel) {
  if (plane == 0 && layout.interleaving != Interleaving::pairs) return pixel;
  return {pixel.x / layout.across, pixel.y / layout.down};
}

Image surround_plane(const Image& plane, const Shape& shape, Point corner, int blank) {
  const auto launch = [=](runtime::Device& device, std::span<const graph::Surface> inputs,
                          const graph::Sink& sink) {
    runtime::Program program = sink.start_program(device, "surround");
    program.define("SAMPLE", graph::cl_type(shape.type)).add(kernels::surround);
    device.launch(program, graph::span_grid(device, sink.spans(), shape),
                  runtime::Arguments(inputs[0], graph::size_of(inputs[0].shape), corner, blank,
                                     graph::size_of(shape), sink));
  };
  return graph::make_image("surround", shape,
                           graph::Producer{graph::spans_for(graph::device_of(plane), 4), launch}, {plane});
}

}  // namespace

FrameFormat cropped(const FrameFormat& format, const Margins& margins) {
  const auto refuse = [&](std::string_view cause) {
    throw ArgumentError(fmt::format("cannot crop {}:{}:{}:{} (top:bottom:left:right) from {}x{}: {}",
                                    margins.top, margins.bottom, margins.left, margins.right, format.width,
                                    format.height, cause));
  };
  if (std::min({margins.top, margins.bottom, margins.left, margins.right}) < 0)
    refuse("a margin is negative");
  if (margins.left >= format.width - margins.right || margins.top >= format.height - margins.bottom) {
    refuse("nothing would be left");
  }
  const FrameLayout& layout = layout_of(format.pixels);
  const auto require_multiple = [&](std::string_view side, int margin, int unit, std::string_view kind) {
    if (margin % unit == 0) return;
    refuse(fmt::format("{} must be {} in {}{}", side,
                       unit == 2 ? "even" : fmt::format("a multiple of {}", unit), kind, layout.name));
  };
  require_multiple("left", margins.left, layout.across, "");
  require_multiple("top", margins.top, layout.down, "");
  if (is_interlaced(format)) require_multiple("top", margins.top, 2 * layout.down, "interlaced ");
  FrameFormat result = format;
  result.width -= margins.left + margins.right;
  result.height -= margins.top + margins.bottom;
  // Untagged, the new size could be taken for other colours.
  if (layout.family == ColourFamily::yuv && matrix_of(result) != matrix_of(format))
    result.matrix = matrix_of(format);
  return result;
}

Frame crop(const Frame& frame, const Margins& margins) {
  if (margins == Margins{}) return frame;
  const FrameFormat format = cropped(frame.format(), margins);
  std::vector<Image> planes;
  for (const Shape& shape : format.plane_shapes()) {
    const Point corner = place_in_plane(layout_of(format.pixels), planes.size(), {margins.left, margins.top});
    planes.push_back(crop(frame.planes()[planes.size()], {corner.x, corner.y, shape.width, shape.height}));
  }
  return {format, std::move(planes)};
}

FrameFormat frames::oriented(FrameFormat format, int quarter_turns) {
  const FrameFormat before = format;
  if (quarter_turns % 2 != 0) {
    std::swap(format.width, format.height);
    std::swap(format.aspect.numerator, format.aspect.denominator);
    format.fields = FieldOrder::progressive;
    if (matrix_of(format) != matrix_of(before)) format.matrix = matrix_of(before);
  } else if (quarter_turns % 4 != 0 && is_interlaced(format) && format.height % 2 == 0) {
    format.fields = format.fields == FieldOrder::top_first ? FieldOrder::bottom_first : FieldOrder::top_first;
  }
  return format;
}

Frame frames::orient(const Frame& frame, int quarter_turns, bool mirrored, Filter filter) {
  if (quarter_turns % 4 == 0 && !mirrored) return frame;
  const PixelFormat pixels = frame.format().pixels;
  const bool lopsided = quarter_turns % 2 != 0 && layout_of(pixels).across != layout_of(pixels).down;
  const Frame planar = convert(
      frame, {.pixels = lopsided ? full_chroma(pixels) : planar_twin(pixels), .size = {.filter = filter}});
  std::vector<Image> planes;
  for (const Image& plane : planar.planes()) {
    const Image turned = turn(plane, {quarter_turns % 4});
    planes.push_back(mirrored ? flip(turned) : turned);
  }
  return {oriented(planar.format(), quarter_turns), std::move(planes)};
}

Frame frames::fit(const Frame& frame, const FrameFormat& to, Filter filter, bool dither) {
  const auto displayed = [](const FrameFormat& format) {
    return value_of(format.aspect) * format.width / format.height;
  };
  // Sizes that stand for one shape, such as 720x480 and 640x360 at 16:9, differ by less than this.
  constexpr double same_shape = 1.03;
  const double wider = displayed(frame.format()) / displayed(to);
  if (wider < same_shape && 1 / wider < same_shape) return convert_to(frame, to, filter, dither);

  // Bars of whole chroma samples, in both fields.
  const FrameLayout& layout = layout_of(to.pixels);
  const auto bar = [](int side, double filled, int unit) {
    return static_cast<int>(std::min<long>(std::lround(side * (1 - std::min(filled, 1.0)) / 2 / unit),
                                           (side - 1) / 2 / unit)) *
           unit;
  };
  const Point corner{bar(to.width, wider, layout.across),
                     bar(to.height, 1 / wider, layout.down * (is_interlaced(to) ? 2 : 1))};
  FrameFormat whole = to;
  whole.pixels = planar_twin(to.pixels);
  const Frame inner =
      convert_to(frame, cropped(whole, {corner.y, corner.y, corner.x, corner.x}), filter, dither);
  std::vector<Image> planes;
  for (const Shape& shape : whole.plane_shapes()) {
    const std::size_t i = planes.size();
    const Coding coding = coding_of(to, i > 0 && layout.family == ColourFamily::yuv);
    planes.push_back(surround_plane(inner.planes()[i], shape,
                                    place_in_plane(layout_of(whole.pixels), i, corner),
                                    static_cast<int>(coding.zero())));
  }
  return convert_to({whole, std::move(planes)}, to, filter, false);
}

}  // namespace pixkiln
