// What the operations on video frames compute, written the slow and obvious way.
#pragma once

#include "tests/reference/operations.hpp"

namespace pixkiln::reference {

/// One plane of three frames in a row. At an end of the stream the current one stands in.
struct PlaneInTime {
  PixelView previous;
  PixelView current;
  PixelView next;
};

struct FieldChoice {
  bool keeps_top = true;
  bool keeps_first = true;
  /// For bwdif: this is the stream's very first or last field.
  bool at_an_end = false;
};

HostImage yadif(const PlaneInTime& planes, const FieldChoice& field);
HostImage bwdif(const PlaneInTime& planes, const FieldChoice& field, int depth);

}  // namespace pixkiln::reference
