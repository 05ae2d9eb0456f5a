// One field of a frame kept, and the rows of the other made anew. Frames are planar.
#pragma once

#include "pixkiln/frame.hpp"

namespace pixkiln::fields {

enum class Method {
  yadif,
  bwdif,
  /// What bwdif does at the ends of a stream: the kept field alone.
  bwdif_within_field,
  /// The previous frame's rows.
  weave,
};

/// At an end of the stream the current frame stands in for its missing neighbour.
struct Neighbourhood {
  const Frame& previous;
  const Frame& current;
  const Frame& next;
};

struct KeptField {
  bool top = true;
  /// In time, of the current frame's two.
  bool first = true;
};

/// One launch for all planes. The result is progressive.
Frame rebuild(const Neighbourhood& frames, Method method, KeptField kept);

}  // namespace pixkiln::fields
