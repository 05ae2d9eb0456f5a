#include <algorithm>
#include <cstdlib>

#include "tests/reference/frames.hpp"

namespace pixkiln::reference {
namespace {

// One column around a missing row, with the rows `up` and `down` as its neighbours.
struct MissingSample {
  const PlaneInTime& planes;
  bool first;
  int x;
  int y;
  int up;
  int down;

  [[nodiscard]] int at(const PixelView& plane, int row, int shift = 0) const {
    return plane.shape.type == Sample::u8 ? plane.row(row)[x + shift]
                                          : plane.row<std::uint16_t>(row)[x + shift];
  }
  [[nodiscard]] int now(int row, int shift = 0) const { return at(planes.current, row, shift); }
  [[nodiscard]] int other(int row) const { return at(first ? planes.previous : planes.next, row); }
  [[nodiscard]] int both(int row) const { return now(row) + other(row); }
  [[nodiscard]] int change() const { return std::abs(now(y) - other(y)); }

  [[nodiscard]] int motion() const {
    const auto against = [&](const PixelView& plane) {
      return std::abs(at(plane, up) - now(up)) + std::abs(at(plane, down) - now(down));
    };
    return std::max({change(), against(planes.previous), against(planes.next)}) / 2;
  }

  [[nodiscard]] int widened(int row_above, int row_below) const {
    const int mean = both(y) / 2;
    const int b = both(row_above) / 2 - now(up);
    const int f = both(row_below) / 2 - now(down);
    return std::max({motion(), std::min({mean - now(up), mean - now(down), std::max(b, f)}),
                     -std::max({mean - now(up), mean - now(down), std::min(b, f)})});
  }

  [[nodiscard]] int limited(int guess, int allowed) const {
    return std::clamp(guess, both(y) / 2 - allowed, both(y) / 2 + allowed);
  }
};

int along_best_edge(const MissingSample& s) {
  if (s.x < 3 || s.x >= s.planes.current.shape.width - 3) return (s.now(s.up) + s.now(s.down)) / 2;
  const auto cost = [&](int j) {
    int sum = 0;
    for (int k = -1; k <= 1; ++k) sum += std::abs(s.now(s.up, j + k) - s.now(s.down, k - j));
    return sum;
  };
  int best = cost(0) - 1;
  int slope = 0;
  for (const int side : {-1, 1}) {
    for (int j = side; std::abs(j) <= 2 && cost(j) < best; j += side) {
      best = cost(j);
      slope = j;
    }
  }
  return (s.now(s.up, slope) + s.now(s.down, -slope)) / 2;
}

int bwdif_sample(const MissingSample& s, bool at_an_end, int bytes) {
  const int y = s.y;
  const int height = s.planes.current.shape.height;
  const int inner = s.now(s.up) + s.now(s.down);
  if (at_an_end) {
    const int outer = s.now(y < 3 * bytes ? std::min(y + 1, height - 1) : y - 3) +
                      s.now(y + 3 * bytes >= height ? std::max(y - 1, 0) : y + 3);
    return (5077 * inner - 981 * outer) >> 13;
  }
  if (s.motion() == 0) return s.both(y) / 2;
  const int allowed = y < 2 || y > height - 3 ? s.motion() : s.widened(y - 2, y + 2);
  if (y < 4 || y > height - 5) return s.limited(inner / 2, allowed);
  const int outer = s.now(y - 3) + s.now(y + 3);
  if (std::abs(s.now(s.up) - s.now(s.down)) <= s.change())
    return s.limited((5077 * inner - 981 * outer) >> 13, allowed);
  const int detail =
      5570 * s.both(y) - 3801 * (s.both(y - 2) + s.both(y + 2)) + 1016 * (s.both(y - 4) + s.both(y + 4));
  return s.limited(((detail >> 2) + 4309 * inner - 213 * outer) >> 13, allowed);
}

// Rows within `edge` of the top and bottom look inwards only.
template <typename Make>
HostImage fill_missing_rows(const PlaneInTime& planes, const FieldChoice& field, int edge, Make make) {
  const int height = planes.current.shape.height;
  return paint(planes.current.shape, [&](int x, int y, int) -> double {
    if (height == 1 || (y % 2 == 0) == field.keeps_top) return sample(planes.current, x, y);
    return make(MissingSample{planes, field.keeps_first, x, y, y < edge ? std::min(y + 1, height - 1) : y - 1,
                              y + edge >= height ? std::max(y - 1, 0) : y + 1});
  });
}

}  // namespace

HostImage yadif(const PlaneInTime& planes, const FieldChoice& field) {
  return fill_missing_rows(planes, field, 1, [&](const MissingSample& s) {
    const bool near_edge = s.y == 1 || s.y == planes.current.shape.height - 2;
    return s.limited(along_best_edge(s),
                     near_edge ? s.motion() : s.widened(2 * s.up - s.y, 2 * s.down - s.y));
  });
}

HostImage bwdif(const PlaneInTime& planes, const FieldChoice& field, int depth) {
  const int bytes = depth > 8 ? 2 : 1;
  return fill_missing_rows(planes, field, bytes, [&](const MissingSample& s) {
    return std::clamp(bwdif_sample(s, field.at_an_end, bytes), 0, (1 << depth) - 1);
  });
}

}  // namespace pixkiln::reference
