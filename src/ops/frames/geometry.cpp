// Crop, scale and layout of frames, from the same operations on their planes.
#include <fmt/core.h>

#include <algorithm>

#include "ops/resample/scaler.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/frame.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {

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
  if (margins.top % 2 != 0 || margins.left % 2 != 0) refuse("top and left must be even for 4:2:0 chroma");
  if (format.fields != FieldOrder::progressive && margins.top % 4 != 0) {
    refuse("top must be a multiple of 4 for interlaced 4:2:0 chroma");
  }
  FrameFormat result = format;
  result.width -= margins.left + margins.right;
  result.height -= margins.top + margins.bottom;
  return result;
}

Frame crop(const Frame& frame, const Margins& margins) {
  const FrameFormat format = cropped(frame.format(), margins);
  std::vector<Image> planes;
  for (const Shape& shape : format.plane_shapes()) {
    const int subsampling = planes.empty() ? 1 : 2;
    planes.push_back(
        crop(frame.planes()[planes.size()],
             {margins.left / subsampling, margins.top / subsampling, shape.width, shape.height}));
  }
  return {format, std::move(planes)};
}

Frame resize(const Frame& frame, const ResizeOptions& options) {
  FrameFormat format = frame.format();
  const ResizeOptions full = resample::complete(options, format.width, format.height, 2);
  format.width = full.width;
  format.height = full.height;
  std::vector<Image> planes;
  for (const Shape& shape : format.plane_shapes()) {
    const Image& plane = frame.planes()[planes.size()];
    const bool chroma = !planes.empty();
    const double x_offset = chroma && format.siting != ChromaSiting::centre ? -0.25 : 0;
    const double y_offset = chroma && format.siting == ChromaSiting::top_left ? -0.25 : 0;
    planes.push_back(
        resample::scale(plane, full.filter, {plane.width(), shape.width, x_offset},
                        {plane.height(), shape.height, y_offset, format.fields != FieldOrder::progressive}));
  }
  return {format, std::move(planes)};
}

Frame convert(const Frame& frame, PixelFormat to) {
  FrameFormat format = frame.format();
  if (format.pixels == to) return frame;
  format.pixels = to;
  const std::vector<Image>& planes = frame.planes();
  if (to == PixelFormat::nv12) return {format, {planes[0], merge({planes[1], planes[2]})}};
  const std::vector<Image> chroma = split(planes[1]);
  return {format, {planes[0], chroma[0], chroma[1]}};
}

}  // namespace pixkiln
