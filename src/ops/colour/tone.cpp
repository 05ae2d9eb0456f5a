// Changes of tone that follow from the image's histogram.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/elementwise.hpp"
#include "ops/colour/tone.hpp"
#include "ops/point/alpha.hpp"
#include "ops/threshold/counts.hpp"
#include "pixkiln/colour.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/point.hpp"

namespace pixkiln {
namespace {

using thresholding::Counts;

// As OpenCV: the darkest value that occurs becomes 0.
template <typename T>
void fill_curve(const Counts& counts, T* curve, int channels) {
  const std::int64_t pixels = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
  const std::int32_t darkest = *std::ranges::find_if(counts, std::identity());
  const auto white = static_cast<float>(counts.size() - 1);
  const float scale = white / static_cast<float>(std::max<std::int64_t>(pixels - darkest, 1));
  std::int64_t brighter = -darkest;
  for (std::size_t value = 0; value < counts.size(); ++value) {
    brighter += counts[value];
    const float level = std::clamp(std::nearbyint(static_cast<float>(brighter) * scale), 0.0F, white);
    curve[value * channels] = pixels == darkest ? static_cast<T>(value) : static_cast<T>(level);
  }
}

Image equalised(const std::vector<Image>& inputs) {
  const Image& image = inputs[0];
  const std::vector<Counts> histograms = thresholding::count_values(image);
  HostImage curves(Shape{static_cast<int>(histograms[0].size()), 1, image.channels(), image.type()});
  for (int c = 0; c < image.channels(); ++c) {
    if (image.type() == Sample::u8) {
      fill_curve(histograms[c], curves.row<std::uint8_t>(0) + c, image.channels());
    } else {
      fill_curve(histograms[c], curves.row<std::uint16_t>(0) + c, image.channels());
    }
  }
  return lookup(image, upload(std::move(curves), image.context()));
}

// The value that has `rank` others before it.
int value_at(const Counts& counts, std::int64_t rank) {
  int value = 0;
  for (; value + 1 < std::ssize(counts) && rank >= counts[value]; ++value) rank -= counts[value];
  return value;
}

// A float's bits, turned so that they have its order, are two digits of 16 bits. The high digit of NaN is
// taken as 65535, which no number has. Given a high digit, the low one is clamped for all that have another.
constexpr std::string_view digit_functions = R"(
INLINE VEC(float) JOIN(STEP, _digit)(VEC(float) value, VEC(float) wanted) {
  const VEC(int) bits = REINTERPRET(int, value);
  const VEC(int) key = value == value ? bits ^ ((bits >> 31) & INT_MAX) : SPLAT(int, INT_MAX);
  const VEC(float) high = CONVERT(float, (key >> 16) + 32768);
  return wanted < 0.0f ? high : (high - wanted) * 65536.0f + CONVERT(float, key & 65535);
}
)";

// Finds the values of one channel of f32 by their rank, from a histogram of each digit.
class FloatRanks {
 public:
  explicit FloatRanks(Image channel) : channel_(std::move(channel)), high_(count_digits(-1)) {}

  [[nodiscard]] std::int64_t numbers() const {
    return std::accumulate(high_.begin(), high_.end() - 1, std::int64_t{0});
  }

  double at(std::int64_t rank) {
    const int high = value_at(high_, rank);
    const auto [low, is_new] = low_.try_emplace(high);
    if (is_new) low->second = count_digits(high);
    const std::int32_t key = (high - 32768) * 65536 + value_at(low->second, rank);
    return std::bit_cast<float>(key < 0 ? key ^ std::numeric_limits<std::int32_t>::max() : key);
  }

 private:
  [[nodiscard]] Counts count_digits(int high) const {
    const graph::Formula digit{.value = "JOIN(STEP, _digit)(a, b)",
                               .result = Sample::u16,
                               .functions = std::string(digit_functions)};
    return thresholding::count_values(graph::apply("percentiles", digit, {channel_, 1.0 * high})).at(0);
  }

  Image channel_;
  Counts high_;
  std::map<int, Counts> low_;
};

std::vector<double> interpolate(const std::vector<double>& percents, std::int64_t count,
                                const std::function<double(std::int64_t rank)>& value_of) {
  if (count == 0) return std::vector<double>(percents.size(), NAN);
  std::vector<double> values;
  for (const double percent : percents) {
    const double place = percent / 100 * static_cast<double>(count - 1);
    const auto rank = static_cast<std::int64_t>(place);
    const double fraction = place - static_cast<double>(rank);
    const double below = value_of(rank);
    const double above = fraction > 0 ? value_of(rank + 1) : below;
    values.push_back(below == above || std::isinf(below) ? below : below + (above - below) * fraction);
  }
  return values;
}

Image stretched(const Image& image, const StretchOptions& options) {
  std::vector<Image> channels;
  for (const std::vector<double>& ends : percentiles(image, {options.low, options.high})) {
    const Image channel = reorder(image, {static_cast<int>(channels.size())});
    const double white = facts_of(image.type()).highest;
    const double scale = white / (ends[1] - ends[0]);
    if (!std::isfinite(scale) || scale == 0) {
      channels.push_back(channel);
      continue;
    }
    const Image spread = (convert(channel, {.to = graph::float_for(image.type())}) - ends[0]) * scale;
    channels.push_back(is_float(image.type()) ? select(spread == spread, clamp(spread, 0, white), spread)
                                              : convert(spread, {.to = image.type()}));
  }
  return merge(channels);
}

}  // namespace

Image toning::in_whole_numbers(const Image& image, const std::function<Image(const Image&)>& work) {
  if (!is_float(image.type())) return point::keeping_alpha(image, work(image));
  const double white = facts_of(Sample::u16).highest;
  return point::keeping_alpha(image, convert(work(convert(image, {.to = Sample::u16, .scale = white})),
                                             {.to = image.type(), .scale = 1 / white}));
}

PIXKILN_OPERATION(equalise, NoOptions) {
  declare.help(
      "Make all values of each channel about equally frequent. u8 is OpenCV's equalizeHist exactly.");
  declare.input("image", toning::picture_types, "Floats run from 0 to 1");
  declare.example("");
  declare.calls(equalise);
}

Image equalise(const Image& image) {
  equalise_declaration().check(image);
  return toning::in_whole_numbers(image, [](const Image& whole) {
    return graph::make_later("equalise", whole.shape(), {whole}, equalised);
  });
}

std::vector<std::vector<double>> percentiles(const Image& image, const std::vector<double>& percents) {
  graph::require_type("percentiles", image, any_number);
  for (const double percent : percents) {
    if (std::isnan(percent) || percent < 0 || percent > 100)
      throw ArgumentError(fmt::format("percentiles: {} is not from 0 to 100", percent));
  }
  std::vector<std::vector<double>> found;
  if (sample_bytes(image.type()) <= 2) {
    for (const Counts& counts : thresholding::count_values(image)) {
      found.push_back(interpolate(
          percents, std::int64_t{image.width()} * image.height(),
          [&](std::int64_t rank) { return facts_of(image.type()).lowest + value_at(counts, rank); }));
    }
    return found;
  }
  image.evaluate();
  for (int c = 0; c < image.channels(); ++c) {
    FloatRanks ranks(convert(reorder(image, {c}), {.to = Sample::f32}));
    found.push_back(
        interpolate(percents, ranks.numbers(), [&](std::int64_t rank) { return ranks.at(rank); }));
  }
  return found;
}

PIXKILN_OPERATION(stretch, StretchOptions) {
  declare.help("Raise the contrast, so that two percentiles of each channel become black and white.");
  declare.input("image", toning::picture_types);
  declare.number("low", &StretchOptions::low, "The percentile that becomes black", 0, 100);
  declare.number("high", &StretchOptions::high, "The one that becomes white", 0, 100);
  declare.example("low=5,high=95");
  declare.calls(stretch);
}

Image stretch(const Image& image, const StretchOptions& options) {
  stretch_declaration().check(image, options);
  if (options.low >= options.high)
    throw ArgumentError(
        fmt::format("stretch: low is {}, and must be below high, which is {}", options.low, options.high));
  const auto make = [options](const std::vector<Image>& inputs) { return stretched(inputs[0], options); };
  return point::keeping_alpha(image, graph::make_later("stretch", image.shape(), {image}, make));
}

}  // namespace pixkiln
