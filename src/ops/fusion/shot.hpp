// A shot as all kernels of a fusion take it: one plane for each colour, as large as the result.
#pragma once

#include <complex>

#include "graph/node.hpp"
#include "ops/panorama/blender.hpp"

namespace pixkiln::fusion {

/// Takes a place in one picture to that in another. A place is x + iy, so a product turns and scales it.
struct Similarity {
  std::complex<double> factor = 1;
  std::complex<double> shift = 0;

  [[nodiscard]] Similarity after(const Similarity& first) const {
    return {factor * first.factor, factor * first.shift + shift};
  }
  /// As warp() takes it.
  [[nodiscard]] std::vector<std::vector<double>> matrix() const {
    return {{factor.real(), -factor.imag(), shift.real()}, {factor.imag(), factor.real(), shift.imag()}};
  }
};

/// What all shots of a fusion have in common.
struct Canvas {
  runtime::DevicePtr device;
  /// The result's size, with the type and colours of the shots.
  Shape shape;
  /// Shots may lack pixels. Each then has its alpha in a last plane, and its colours are 0 where that is.
  bool has_gaps = false;
  Wrap wrap = Wrap::none;

  [[nodiscard]] int planes() const { return shape.channels + (has_gaps ? 1 : 0); }
  [[nodiscard]] Shape plane(Sample type) const { return with_samples(shape, 1, type); }
  /// Of pyramids and shares. For shots of 8 bits it is fixed point, which halves the memory and its traffic.
  [[nodiscard]] Sample level_type() const { return shape.type == Sample::u8 ? Sample::i16 : Sample::f32; }
  /// The share of a shot that has a pixel to itself.
  [[nodiscard]] float whole_share() const { return shape.type == Sample::u8 ? 1 << 14 : 1; }
  /// What a pyramid holds for a sample of 1. Sums of up to twice white fit.
  [[nodiscard]] float level_gain() const { return shape.type == Sample::u8 ? 64 : 1; }

  [[nodiscard]] graph::Spans spans() const;
  /// A program that has fixed_point.cl so far, for pixels of this type.
  [[nodiscard]] runtime::Program start_program(std::string_view kernel, Sample pixel) const;
  /// `write` makes the program anew if the device turns out to need smaller groups.
  void launch(const std::function<runtime::Program()>& write, const Shape& over,
              const runtime::Arguments& arguments) const;
  /// Compute whatever is made of it before the planes are written again.
  [[nodiscard]] Image image_of(const graph::Surface& planes, int plane = 0) const {
    return graph::from_surface(device, planes.planes(plane));
  }
};

/// Planes for a shot that covers `area` of the canvas. place_rows() fills that.
graph::Surface start_shot(const Canvas& canvas, const Rect& area);
void place_rows(const Canvas& canvas, const Image& rows, Point corner, const graph::Surface& shot);

/// Resamples a shot. `to_shot` says where each pixel of the canvas lies in it. `has_own_gaps` is false if it
/// fills the canvas so far.
void move_shot(const Canvas& canvas, const Similarity& to_shot, bool has_own_gaps,
               const graph::Surface& shot);

}  // namespace pixkiln::fusion
