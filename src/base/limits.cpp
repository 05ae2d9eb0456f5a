#include "base/limits.hpp"

#include <fmt/format.h>

#include <atomic>
#include <limits>

#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

struct Limit {
  std::string_view name;
  std::string_view unit;
  std::int64_t ceiling;
  std::atomic<std::int64_t> value;

  void check_setting(std::int64_t wanted) const {
    if (wanted < 1 || wanted > ceiling)
      throw ArgumentError(
          fmt::format("the limit on {} is {}, and must be from 1 to {}", name, wanted, ceiling));
  }

  [[noreturn]] void refuse(std::string_view what) const {
    throw ArgumentError(
        fmt::format("{} is past the limit of {} {}; --max-{} or set_limits() raises it, up to {}", what,
                    value.load(), unit, name, ceiling));
  }
};

Limit pixel_limit{"pixels", "pixels", max_pixels, Limits{}.pixels};
Limit page_limit{"pages", "pages", std::numeric_limits<int>::max(), Limits{}.pages};
Limit canvas_limit{"canvas", "pixels", std::int64_t{max_side} * max_side, Limits{}.canvas};

void check_area(std::string_view what, std::int64_t width, std::int64_t height, const Limit& limit) {
  const auto subject = [&] { return fmt::format("{} of {}x{}", what, width, height); };
  if (width < 1 || height < 1) throw ArgumentError(subject() + " has no pixels");
  if (width > limit.value / height) limit.refuse(subject());
  if (std::max(width, height) > max_side)
    throw ArgumentError(fmt::format("{} is past the fixed limit of {} pixels a side", subject(), max_side));
}

}  // namespace

Limits limits() {
  return {pixel_limit.value, page_limit.value, canvas_limit.value};
}

void set_limits(const Limits& wanted) {
  pixel_limit.check_setting(wanted.pixels);
  page_limit.check_setting(wanted.pages);
  canvas_limit.check_setting(wanted.canvas);
  pixel_limit.value = wanted.pixels;
  page_limit.value = wanted.pages;
  canvas_limit.value = wanted.canvas;
}

void check_size(std::int64_t width, std::int64_t height) {
  check_area("an image", width, height, pixel_limit);
}

void check_canvas(std::int64_t width, std::int64_t height) {
  check_area("a canvas", width, height, canvas_limit);
}

void check_pages(std::size_t count) {
  if (count > static_cast<std::size_t>(page_limit.value)) page_limit.refuse("the file");
}

}  // namespace pixkiln
