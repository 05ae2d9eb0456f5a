#include "base/advice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <numeric>

namespace pixkiln {

std::vector<Sample> Types::list() const {
  std::vector<Sample> types;
  for (unsigned index = 0; bits_ >> index != 0; ++index) {
    if (contains(static_cast<Sample>(index))) types.push_back(static_cast<Sample>(index));
  }
  return types;
}

std::string Types::names() const {
  const std::vector<Sample> types = list();
  std::string text;
  for (const Sample type : types) {
    if (!text.empty()) text += type == types.back() ? " or " : ", ";
    text += name(type);
  }
  return text;
}

namespace advice {
namespace {

// The types that hold every value of `type`, smallest first. f64 to f32 only loses digits, so it counts.
std::vector<Sample> types_that_hold(Sample type) {
  using enum Sample;
  switch (type) {
    case bit:
    case u8:
      return {u8, u16, i16, i32, f32, f64};
    case i8:
      return {i16, i32, f32, f64};
    case u16:
    case i16:
      return {i32, f32, f64};
    default:
      return {f64, f32};
  }
}

Call thresholding(std::string_view ink) {
  return {fmt::format("threshold:ink={}", ink), fmt::format("threshold(IMAGE, ink=\"{}\")", ink),
          fmt::format("threshold(IMAGE, {{.ink = Ink::{}}})", ink)};
}

std::string use(const std::vector<Call>& calls) {
  const std::string text = code(calls);
  return callers_syntax() == Syntax::command_line ? "put " + text + " before it" : "give it " + text;
}

std::string for_bits(Sample from) {
  if (from == Sample::u8) {
    return fmt::format("for a mask or bright marks, {}; for dark marks, {}", use({thresholding("bright")}),
                       use({thresholding("dark")}));
  }
  const Call above_zero{"greater:value=0", "greater(IMAGE, 0)", "greater(IMAGE, 0)"};
  return "for the values above 0 or any other level, " + use({above_zero, thresholding("bright")});
}

std::string for_narrower(Sample from, Types wanted) {
  Sample to = Sample::u8;
  int least = 0;
  int most = std::numeric_limits<std::uint8_t>::max();
  if (wanted.contains(Sample::u16)) {
    to = Sample::u16;
    most = std::numeric_limits<std::uint16_t>::max();
  } else if (wanted.contains(Sample::i32)) {
    to = Sample::i32;
    least = std::numeric_limits<std::int32_t>::min();
    most = std::numeric_limits<std::int32_t>::max();
  } else if (wanted.contains(Sample::i16)) {
    to = Sample::i16;
    least = std::numeric_limits<std::int16_t>::min();
    most = std::numeric_limits<std::int16_t>::max();
  }
  std::string ways = fmt::format("for whole values from {} to {}, {}", least, most, use({converting(to)}));
  if (from == Sample::f32 || from == Sample::f64) {
    ways += "; for values from 0 to 1, " + use({converting(to, most)});
  } else if (from == Sample::u16 && to == Sample::u8) {
    ways += "; for values from 0 to 65535, " + use({plain("eight_bit")});
  } else if (least == 0) {
    const int half = most / 2 + 1;
    ways += fmt::format("; for values from {} to {}, {}", -half, half - 1, use({converting(to, 1, half)}));
  }
  return ways;
}

std::string making_alike(const Shape& first, const Shape& second) {
  if (first.width != second.width || first.height != second.height) {
    return code({cropping(std::min(first.width, second.width), std::min(first.height, second.height))}) +
           " gives each the size that they share";
  }
  if (first.type != second.type) {
    // f64 comes last, since some devices lack it.
    const auto holds = [](Sample wide, Sample type) {
      return wide == type || (type != Sample::f64 && !(type == Sample::i32 && wide == Sample::f32) &&
                              std::ranges::count(types_that_hold(type), wide) > 0);
    };
    const std::vector<Sample> types = any_number.list();
    const Sample common = *std::ranges::find_if(
        types, [&](Sample wide) { return holds(wide, first.type) && holds(wide, second.type); });
    return code({converting(common)}) + " gives each a type that holds the values of both";
  }
  const auto [fewer, more] = std::minmax(first.channels, second.channels);
  if (fewer == 1) return code({reordering(std::vector<int>(more, 0))}) + " repeats the single channel";
  std::vector<int> order(fewer);
  std::iota(order.begin(), order.end(), 0);
  return code({reordering(order)}) + " gives each the channels that both have";
}

}  // namespace

Call plain(std::string_view operation) {
  const std::string call = fmt::format("{}(IMAGE)", operation);
  return {std::string(operation), call, call};
}

Call converting(Sample to, int scale, int offset) {
  Call call{fmt::format("convert:to={}", name(to)), fmt::format("convert(IMAGE, to=\"{}\"", name(to)),
            fmt::format("convert(IMAGE, {{.to = Sample::{}", name(to))};
  const auto add = [&](std::string_view option, int value) {
    call.command_line += fmt::format(",{}={}", option, value);
    call.python += fmt::format(", {}={}", option, value);
    call.cpp += fmt::format(", .{} = {}", option, value);
  };
  if (scale != 1) add("scale", scale);
  if (offset != 0) add("offset", offset);
  return {call.command_line, call.python + ")", call.cpp + "})"};
}

Call reordering(const std::vector<int>& order) {
  return {fmt::format("reorder:order={}", fmt::join(order, "")),
          fmt::format("reorder(IMAGE, order=\"{}\")", fmt::join(order, "")),
          fmt::format("reorder(IMAGE, {{{}}})", fmt::join(order, ", "))};
}

Call cropping(int width, int height) {
  return {fmt::format("crop:width={},height={}", width, height),
          fmt::format("crop(IMAGE, width={}, height={})", width, height),
          fmt::format("crop(IMAGE, {{.width = {}, .height = {}}})", width, height)};
}

std::string code(const std::vector<Call>& calls) {
  constexpr std::string_view input = "IMAGE";
  std::vector<std::string> words;
  std::string nested = "image";
  for (const Call& call : calls) {
    words.push_back(call.command_line);
    std::string outer = callers_syntax() == Syntax::python ? "pixkiln." + call.python : call.cpp;
    nested = outer.replace(outer.find(input), input.size(), nested);
  }
  return fmt::format("`{}`", spell({fmt::format("{}", fmt::join(words, " ")), nested, nested}));
}

std::string for_type(Sample from, Types wanted) {
  if (from == Sample::bit && wanted.contains(Sample::u8)) return use({plain("eight_bit")});
  for (const Sample to : types_that_hold(from)) {
    if (wanted.contains(to)) return use({converting(to)});
  }
  const bool wants_mask =
      wanted.list() == std::vector{Sample::bit} || wanted.list() == std::vector{Sample::bit, Sample::u8};
  return wants_mask ? for_bits(from) : for_narrower(from, wanted);
}

std::string for_unlike(const Shape& first, const Shape& second) {
  const bool chained = callers_syntax() == Syntax::command_line;
  return making_alike(first, second) +
         (chained ? ". To change a file that the operation names, run pixkiln on it first" : "");
}

}  // namespace advice
}  // namespace pixkiln
