// How the host calls precompiled code, and is called by it. precompile/calls.cl is the other half.
#pragma once

#include <array>
#include <cstddef>

#include "base/layout.hpp"

namespace pixkiln::runtime::native {

/// A value, or a buffer's address.
using Argument = std::array<std::byte, 32>;

/// Runs the work-item that pixkiln_work_item() describes.
using KernelEntry = void (*)(const Argument* arguments);

/// A chain's steps take this many spans at a time: enough to hide the calls, and few enough for the values of
/// a usual chain to stay in the first cache.
inline constexpr int piece_spans = 32;

/// Holds one channel of one value for a piece. The odd amount keeps registers out of each other's cache sets.
inline constexpr std::size_t register_bytes = piece_spans * widest_span * sizeof(double) + 576;

/// Neighbouring spans of a row.
struct Run {
  int x;
  int y;
  int spans;
};

/// The spans that lie one after the other in each register.
struct Piece {
  int runs = 0;
  int spans = 0;
  std::array<Run, piece_spans> run;
};

/// `registers` holds the address of each value, and `numbers` says which the stage writes and then which it
/// reads.
using StageEntry = void (*)(const Piece* piece, std::byte* const* registers, const int* numbers,
                            const Argument* arguments);

class ChainRunner;

/// Where a kernel's emit() collects its pixels, in a register for each channel, until they fill a piece.
struct Collector {
  Piece piece;
  std::byte* registers = nullptr;
  ChainRunner* runner = nullptr;
};

}  // namespace pixkiln::runtime::native

extern "C" {
/// 0 and 1 give get_global_id() of that axis, and 2 and 3 get_global_size().
std::size_t pixkiln_work_item(int what);
/// Runs the chain on the piece, and empties it.
void pixkiln_run_piece(pixkiln::runtime::native::Collector* collector);
}
