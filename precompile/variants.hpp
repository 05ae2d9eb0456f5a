// Calls that between them need every program of the native back end. Only their types and options count,
// since nothing is computed.
#pragma once

#include "pixkiln/pixkiln.hpp"

namespace pixkiln::precompile {

/// Each operation of the catalog, with every type, count of channels, choice and flag that it declares.
void call_declared_operations(const Context& context);

/// What the catalog does not hold: totals, pyramids, frames, pages and the blenders.
void call_undeclared_operations(const Context& context);

/// The chains that the jobs and the most common calls spend their time in.
void call_hot_paths(const Context& context);

/// The parts of those two that each job's own file has.
void call_blends(const Context& context);
void call_files(const Context& context);
void call_frames(const Context& context);
void call_pages(const Context& context);
void call_hot_blends(const Context& context);
void call_hot_frames(const Context& context);
void call_hot_pages(const Context& context);

/// Of the images. No program depends on it.
inline constexpr int side = 40;

inline void evaluate(const std::vector<Image>& images) {
  for (const Image& image : images) image.evaluate();
}

/// Of undefined pixels.
inline Image any_image(const Shape& shape, const Context& context) {
  return upload(HostImage(shape), context);
}

}  // namespace pixkiln::precompile
