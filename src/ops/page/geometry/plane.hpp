// Places, boxes and perspective maps. A pixel's centre lies at a half: the first is at 0.5, 0.5.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

namespace pixkiln::page {

struct Place {
  double x = 0;
  double y = 0;

  friend Place operator+(Place a, Place b) { return {a.x + b.x, a.y + b.y}; }
  friend Place operator-(Place a, Place b) { return {a.x - b.x, a.y - b.y}; }
  friend Place operator*(Place a, double factor) { return {a.x * factor, a.y * factor}; }
  [[nodiscard]] double dot(Place other) const { return x * other.x + y * other.y; }
  [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }
};

/// Empty until a place is added.
struct Box {
  static constexpr double far = std::numeric_limits<double>::max();
  double left = far;
  double top = far;
  double right = -far;
  double bottom = -far;

  void add(Place at) {
    *this = {std::min(left, at.x), std::min(top, at.y), std::max(right, at.x), std::max(bottom, at.y)};
  }
  [[nodiscard]] bool is_empty() const { return left > right; }
  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return bottom - top; }
  [[nodiscard]] double longer_side() const { return std::max(width(), height()); }
  [[nodiscard]] double shorter_side() const { return std::min(width(), height()); }
  [[nodiscard]] Place centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  [[nodiscard]] Box grown(double by) const { return {left - by, top - by, right + by, bottom + by}; }
  [[nodiscard]] bool holds(Place at) const {
    return at.x >= left && at.x <= right && at.y >= top && at.y <= bottom;
  }
  /// Clockwise from the top left.
  [[nodiscard]] std::array<Place, 4> corners() const {
    return {{{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
  }
};

/// A map that keeps straight lines straight. The default moves nothing.
struct Perspective {
  std::array<double, 9> matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};

  static Perspective shift(Place by);
  /// Clockwise.
  static Perspective rotation(double radians, Place centre);
  /// Clockwise about the origin, and exact.
  static Perspective quarter_turns(int quarters);
  /// Takes the corners of the box to these.
  static Perspective onto(const Box& box, const std::array<Place, 4>& corners);

  Place operator()(Place at) const {
    const auto& m = matrix;
    const double depth = m[6] * at.x + m[7] * at.y + m[8];
    return {(m[0] * at.x + m[1] * at.y + m[2]) / depth, (m[3] * at.x + m[4] * at.y + m[5]) / depth};
  }
  /// The bounds of its corners' images.
  Box operator()(const Box& box) const;
  [[nodiscard]] Perspective then(const Perspective& next) const;
  [[nodiscard]] Perspective inverse() const;
};

/// The value that `share` of them do not exceed. There must be one.
double quantile(std::vector<double> values, double share);

/// Of y over x, by least squares. 0 if all have one x.
double slope_through(const std::vector<Place>& places);

/// Finds those among many places that lie in a box.
class PlaceIndex {
 public:
  explicit PlaceIndex(const std::vector<Place>& places);

  /// `visit` takes a place's index.
  template <typename Visit>
  void for_each_in(const Box& box, const Visit& visit) const {
    auto entry = std::ranges::lower_bound(entries_, Key{band_of(box.top), box.left}, {}, &Entry::key);
    while (entry != entries_.end() && entry->key.first <= band_of(box.bottom)) {
      const auto [band, x] = entry->key;
      if (x < box.left || x > box.right) {
        entry = std::ranges::lower_bound(entry, entries_.end(), Key{band + (x > box.right), box.left}, {},
                                         &Entry::key);
        continue;
      }
      if (entry->y >= box.top && entry->y <= box.bottom) visit(entry->index);
      ++entry;
    }
  }

 private:
  using Key = std::pair<int, double>;
  struct Entry {
    Key key;
    double y;
    int index;
  };

  /// A band is about as high as a letter.
  static int band_of(double y) { return static_cast<int>(std::floor(y / 32)); }

  std::vector<Entry> entries_;
};

}  // namespace pixkiln::page
