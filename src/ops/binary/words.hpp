// Work on bits, 32 at a time.
#pragma once

#include "graph/node.hpp"

namespace pixkiln::binary {

/// The shape whose pixels are the words of an image of bits.
Shape in_words(const Shape& shape);

enum class Logic { both, either, only_first, all };

/// Of two images of bits of one size. Unlike the bitwise operations it does not fuse, and all kinds of logic
/// share one program.
Image combine(const Image& first, Logic logic, const Image& second);

}  // namespace pixkiln::binary
