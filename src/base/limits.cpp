#include "base/limits.hpp"

#include <fmt/format.h>

#include <atomic>
#include <limits>

#include "base/syntax.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

void describe_limits(DeclaredOptions<Limits>& declare) {
  declare.heading("Limits");
  declare.number("pixels", &Limits::pixels, "The most pixels of a page, layer or frame", 1, max_pixels);
  declare.number("pages", &Limits::pages, "The most pages of one file", 1, std::numeric_limits<int>::max());
  declare.number("canvas", &Limits::canvas, "The most pixels of the result", 1, double{max_side} * max_side);
  for (Option& option : declare.options) option.command_line.flags = "--max-" + option.name;
}

struct Limit {
  std::string_view name;
  std::string_view unit;
  std::atomic<std::int64_t> value;

  [[noreturn]] void refuse(std::string_view what) const {
    const Option& option = *limit_options().find(name);
    const std::string setting = spell({option.flags(), fmt::format("pixkiln.set_limits({}=...)", name),
                                       fmt::format("set_limits({{.{} = ...}})", name)});
    throw ArgumentError(fmt::format("{} is past the limit of {} {}; {} raises it, up to {}", what,
                                    value.load(), unit, setting, option.maximum));
  }
};

Limit pixel_limit{"pixels", "pixels", Limits{}.pixels};
Limit page_limit{"pages", "pages", Limits{}.pages};
Limit canvas_limit{"canvas", "pixels", Limits{}.canvas};

void check_area(std::string_view what, std::int64_t width, std::int64_t height, const Limit& limit) {
  const auto subject = [&] { return fmt::format("{} of {}x{}", what, width, height); };
  if (width < 1 || height < 1) throw ArgumentError(subject() + " has no pixels");
  if (width > limit.value / height) limit.refuse(subject());
  if (std::max(width, height) > max_side)
    throw ArgumentError(fmt::format("{} is past the fixed limit of {} pixels a side", subject(), max_side));
}

}  // namespace

const DeclaredOptions<Limits>& limit_options() {
  static const auto declared = declare_job("set_limits", describe_limits);
  return declared;
}

Limits limits() {
  return {pixel_limit.value, page_limit.value, canvas_limit.value};
}

void set_limits(const Limits& wanted) {
  limit_options().check(wanted);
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
