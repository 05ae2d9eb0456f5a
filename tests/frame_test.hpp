// Frames for tests, and their bytes.
#pragma once

#include <cstring>

#include "tests/device_test.hpp"

namespace pixkiln::test {

/// For a test of many kernels that other tests run in both schedules.
inline const Context& in_own_schedule() {
  return context_for(Context::standard().schedule());
}

inline std::vector<std::uint8_t> bytes_of(const Frame& frame) {
  std::vector<std::uint8_t> bytes(frame.format().bytes());
  std::vector<PlaneBuffer> planes;
  std::uint8_t* next = bytes.data();
  for (const Shape& shape : frame.format().plane_shapes()) {
    planes.push_back({next, shape.row_bytes()});
    next += shape.row_bytes() * shape.height;
  }
  download(frame, planes);
  return bytes;
}

inline Frame frame_of(const FrameFormat& format, std::span<const std::uint8_t> bytes,
                      const Context& context) {
  FrameStaging staging(format, context);
  std::memcpy(staging.bytes().data(), bytes.data(), format.bytes());
  return staging.upload();
}

inline Frame noise_frame(const FrameFormat& format, const Context& context) {
  return frame_of(format, {reference::noise({static_cast<int>(format.bytes()), 1}, 1).row(0), format.bytes()},
                  context);
}

/// `value(plane, x, y)` everywhere, in rows without padding.
template <typename Value>
Frame painted_frame(const FrameFormat& format, const Context& context, Value value) {
  std::vector<std::uint8_t> bytes;
  int plane = 0;
  for (const Shape& shape : format.plane_shapes()) {
    const HostImage pixels = reference::paint(shape, [&](int x, int y, int) { return value(plane, x, y); });
    for (int y = 0; y < shape.height; ++y)
      bytes.insert(bytes.end(), pixels.row(y), pixels.row(y) + shape.row_bytes());
    ++plane;
  }
  return frame_of(format, bytes, context);
}

}  // namespace pixkiln::test
