// The components of an image of bits, found on the device.
#pragma once

#include "graph/node.hpp"
#include "pixkiln/components.hpp"

namespace pixkiln::binary {

/// The host's half of segments.cl.
struct Forest {
  graph::Surface image;
  runtime::BufferPtr parents;
  /// A free `int` for each segment.
  runtime::BufferPtr notes;
};

/// The image's rows have their words to themselves.
Forest grow_forest(runtime::Device& device, const graph::Surface& image, Connectivity connectivity);

/// Launches a kernel that takes one word at a time, after segments.cl. Its first parameters are the image,
/// its size and the parents, and `arguments` are the rest.
void launch_on_words(runtime::Device& device, const Forest& forest, std::string_view kernel,
                     const std::string_view& text, const runtime::Arguments& arguments);

/// The components of `mask` that hold a seed and pass the filter.
Image pick_components(const Image& seeds, const Image& mask, const SizeFilter& filter);

}  // namespace pixkiln::binary
