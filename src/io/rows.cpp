#include "io/rows.hpp"

#include <Imath/half.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "base/layout.hpp"
#include "base/profiles_module.hpp"
#include "base/sample_types.hpp"
#include "io/decoder.hpp"

namespace pixkiln::io {
namespace {

using Colour = std::array<std::uint8_t, 4>;
constexpr Colour black{0, 0, 0, 255};
constexpr Colour white{255, 255, 255, 255};

bool is_plain(ColourModel model) {
  return model == ColourModel::grey || model == ColourModel::rgb;
}

bool is_black_and_white(const RowEncoding& encoding) {
  if (encoding.bits != 1 || encoding.samples != 1 || encoding.key || (encoding.maximum > 1)) return false;
  const auto& palette = encoding.palette;
  return encoding.model != ColourModel::palette ||
         (palette.size() == 2 && std::ranges::count(palette, black) == 1 &&
          std::ranges::count(palette, white) == 1);
}

bool is_inverted(ColourModel model) {
  return model == ColourModel::inverted_grey || model == ColourModel::cmyk;
}

// Samples that no type of an image holds as they are, and that u16 would not hold without loss.
bool becomes_float(const RowEncoding& encoding) {
  if (encoding.model == ColourModel::palette) return false;
  if (encoding.number == Number::unsigned_integer) return encoding.bits > 16 && encoding.bits <= 32;
  return encoding.number == Number::floating &&
         (encoding.bits == 16 || (encoding.bits == 32 && !is_plain(encoding.model)));
}

Sample sample_type(const RowEncoding& encoding) {
  if (becomes_float(encoding)) return Sample::f32;
  const int bits = encoding.bits;
  if (encoding.number == Number::unsigned_integer && bits >= 1 && bits <= 16) {
    if (is_black_and_white(encoding)) return Sample::bit;
    return bits <= 8 || encoding.model == ColourModel::palette ? Sample::u8 : Sample::u16;
  }
  if (is_plain(encoding.model)) {
    const NumberKind kind = encoding.number == Number::floating         ? NumberKind::real
                            : encoding.number == Number::signed_integer ? NumberKind::whole
                                                                        : NumberKind::natural;
    for (const SampleType& known : sample_types) {
      if (known.kind == kind && std::cmp_equal(8 * known.bytes, bits)) return known.type;
    }
  }
  constexpr std::array<std::string_view, 3> kinds{"unsigned", "signed", "float"};
  throw BadFile(
      fmt::format("{}-bit {} samples cannot be read in this colour model; save it with 8 or 16 bits", bits,
                  kinds.at(static_cast<std::size_t>(encoding.number))));
}

int channel_count(const RowEncoding& encoding) {
  if (encoding.model != ColourModel::palette) {
    return std::min(colour_samples(encoding.model), 3) +
           (encoding.alpha != Alpha::none || encoding.key ? 1 : 0);
  }
  const bool grey =
      std::ranges::all_of(encoding.palette, [](Colour c) { return c[0] == c[1] && c[1] == c[2]; });
  const bool opaque = std::ranges::all_of(encoding.palette, [](Colour c) { return c[3] == 255; });
  return (grey ? 1 : 3) + (opaque && encoding.alpha == Alpha::none ? 0 : 1);
}

void bytes_to_bits(const std::uint8_t* bytes, int width, bool inverted, std::uint32_t* words) {
  const int count = divide_up(width, 32);
  words[count - 1] = 0;
  std::memcpy(words, bytes, divide_up(width, 8));
  for (int i = 0; i < count; ++i) words[i] = __builtin_bswap32(inverted ? ~words[i] : words[i]);
  clear_padding_bits({width, 1, 1, Sample::bit}, words, 0);
}

template <typename T>
T native_sample(const std::uint8_t* row, std::size_t index) {
  T value{};
  std::memcpy(&value, row + sizeof value * index, sizeof value);
  return value;
}

std::uint32_t sample_at(const std::uint8_t* row, std::size_t index, int bits) {
  if (bits == 8) return row[index];
  if (bits == 16) return native_sample<std::uint16_t>(row, index);
  if (bits == 32) return native_sample<std::uint32_t>(row, index);
  const std::size_t end_bit = (index + 1) * bits;
  std::uint64_t bytes = 0;
  for (std::size_t byte = index * bits / 8; byte * 8 < end_bit; ++byte) bytes = bytes << 8 | row[byte];
  const std::size_t bits_of_next_sample = (8 - end_bit % 8) % 8;
  return static_cast<std::uint32_t>(bytes >> bits_of_next_sample) & ((1U << bits) - 1);
}

// White is 1.
float float_at(const std::uint8_t* row, std::size_t index, const RowEncoding& encoding) {
  if (encoding.number == Number::floating) {
    return encoding.bits == 16 ? imath_half_to_float(native_sample<std::uint16_t>(row, index))
                               : native_sample<float>(row, index);
  }
  const auto white_value = static_cast<double>((std::uint64_t{1} << encoding.bits) - 1);
  return static_cast<float>(sample_at(row, index, encoding.bits) / white_value);
}

std::uint32_t rescale(std::uint32_t value, std::uint32_t to, std::uint32_t from) {
  return to == from ? value : (value * to + from / 2) / from;
}

}  // namespace

int colour_samples(ColourModel model) {
  if (model == ColourModel::cmyk || model == ColourModel::inverted_cmyk) return 4;
  return model == ColourModel::rgb ? 3 : 1;
}

RowDecoder::RowDecoder(RowEncoding encoding, std::int64_t width, std::int64_t height)
    : encoding_(std::move(encoding)), alpha_index_(colour_samples(encoding_.model) + encoding_.before_alpha) {
  check_size(width, height);
  constexpr int most_samples = 16;
  if (encoding_.samples > most_samples ||
      encoding_.samples < alpha_index_ + (encoding_.alpha == Alpha::none ? 0 : 1)) {
    throw BadFile(fmt::format("{} samples a pixel do not fit its colour model", encoding_.samples));
  }
  shape_ = {static_cast<int>(width), static_cast<int>(height), channel_count(encoding_),
            sample_type(encoding_)};
  zero_is_ink_ =
      encoding_.palette.empty() ? encoding_.model == ColourModel::grey : encoding_.palette[0] == black;
}

void RowDecoder::keep_indices() {
  if (encoding_.model != ColourModel::palette) return;
  // With white at the top of the type, nothing is scaled.
  *this = RowDecoder({.bits = encoding_.bits,
                      .samples = encoding_.samples,
                      .maximum = encoding_.bits <= 8 ? UINT8_MAX : UINT16_MAX},
                     shape_.width, shape_.height);
}

void RowDecoder::decode(std::span<const std::uint8_t* const> planes, std::uint8_t* pixels) {
  if (shape_.type == Sample::bit) {
    return bytes_to_bits(planes[0], shape_.width, zero_is_ink_, reinterpret_cast<std::uint32_t*>(pixels));
  }
  if (becomes_float(encoding_)) return interpret_as_floats(planes, reinterpret_cast<float*>(pixels));
  if (planes.size() == 1 && is_plain(encoding_.model) && encoding_.samples == shape_.channels &&
      !encoding_.key && !encoding_.maximum && encoding_.alpha != Alpha::premultiplied &&
      static_cast<std::size_t>(encoding_.bits) == 8 * sample_bytes(shape_.type)) {
    std::memcpy(pixels, planes[0], shape_.row_bytes());
    return;
  }
  switch (shape_.type) {
    case Sample::u8:
      unpack(planes);
      return encoding_.model == ColourModel::palette ? look_up(pixels) : interpret(pixels);
    case Sample::u16:
      unpack(planes);
      return interpret(reinterpret_cast<std::uint16_t*>(pixels));
    case Sample::i8:
      return gather(planes, reinterpret_cast<std::int8_t*>(pixels));
    case Sample::i16:
      return gather(planes, reinterpret_cast<std::int16_t*>(pixels));
    case Sample::i32:
      return gather(planes, reinterpret_cast<std::int32_t*>(pixels));
    case Sample::f32:
      return gather(planes, reinterpret_cast<float*>(pixels));
    default:
      return gather(planes, reinterpret_cast<double*>(pixels));
  }
}

void RowDecoder::unpack(std::span<const std::uint8_t* const> planes) {
  samples_.resize(static_cast<std::size_t>(shape_.width) * encoding_.samples);
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    for (std::size_t i = 0, at = plane; at < samples_.size(); ++i, at += planes.size()) {
      samples_[at] = static_cast<std::uint16_t>(sample_at(planes[plane], i, encoding_.bits));
    }
  }
}

void RowDecoder::look_up(std::uint8_t* pixels) const {
  for (std::size_t at = 0; at < samples_.size(); at += encoding_.samples, pixels += shape_.channels) {
    if (samples_[at] >= encoding_.palette.size()) throw BadFile("a pixel's colour is not in the palette");
    const Colour& colour = encoding_.palette[samples_[at]];
    std::copy_n(colour.begin(), colour_channels(shape_), pixels);
    if (!has_alpha(shape_)) continue;
    pixels[shape_.channels - 1] = encoding_.alpha == Alpha::none
                                      ? colour[3]
                                      : rescale(samples_[at + alpha_index_], 255, (1U << encoding_.bits) - 1);
  }
}

template <typename T>
void RowDecoder::interpret(T* pixels) const {
  constexpr std::uint32_t full = std::numeric_limits<T>::max();
  const std::uint32_t maximum = encoding_.maximum.value_or((1 << encoding_.bits) - 1);
  const int colours = colour_samples(encoding_.model);
  const bool inverted = is_inverted(encoding_.model);
  T* const first_pixel = pixels;
  std::vector<T> inks;
  for (std::size_t at = 0; at < samples_.size(); at += encoding_.samples, pixels += shape_.channels) {
    const std::uint16_t* stored = &samples_[at];
    const auto value = [&](int i) {
      return rescale(std::min<std::uint32_t>(stored[i], maximum), full, maximum);
    };
    std::uint32_t alpha = encoding_.alpha == Alpha::none ? full : value(alpha_index_);
    if (encoding_.key && std::equal(stored, stored + colours, encoding_.key->begin())) alpha = 0;

    std::array<std::uint32_t, 4> light{};
    for (int i = 0; i < colours; ++i) {
      light[i] = value(i);
      if (encoding_.alpha == Alpha::premultiplied && alpha > 0)
        light[i] = rescale(std::min(light[i], alpha), full, alpha);
      if (inverted) light[i] = full - light[i];
      if (inks_) inks.push_back(static_cast<T>(full - light[i]));
    }
    // Of four inks, the last is black, which darkens the other three.
    for (int i = 0; i < colour_channels(shape_); ++i) {
      pixels[i] = static_cast<T>(colours == 4 ? rescale(light[i], light[3], full) : light[i]);
    }
    if (has_alpha(shape_)) pixels[shape_.channels - 1] = static_cast<T>(alpha);
  }
  if (!inks_) return;
  std::vector<T> shown(std::size_t{3} * shape_.width);
  inks_->apply(inks.data(), shown.data(), shape_.width);
  for (std::size_t x = 0; 3 * x < shown.size(); ++x)
    std::copy_n(&shown[3 * x], 3, first_pixel + x * shape_.channels);
}

void RowDecoder::interpret_as_floats(std::span<const std::uint8_t* const> planes, float* pixels) const {
  const int colours = colour_samples(encoding_.model);
  for (std::size_t x = 0; x < static_cast<std::size_t>(shape_.width); ++x, pixels += shape_.channels) {
    const auto value = [&](int i) {
      return planes.size() > 1 ? float_at(planes[i], x, encoding_)
                               : float_at(planes[0], x * encoding_.samples + i, encoding_);
    };
    const float alpha = has_alpha(shape_) ? value(alpha_index_) : 1;
    const auto light = [&](int i) {
      const float straight =
          encoding_.alpha == Alpha::premultiplied && alpha > 0 ? value(i) / alpha : value(i);
      return is_inverted(encoding_.model) ? 1 - straight : straight;
    };
    for (int i = 0; i < colour_channels(shape_); ++i)
      pixels[i] = colours == 4 ? light(i) * light(3) : light(i);
    if (has_alpha(shape_)) pixels[shape_.channels - 1] = alpha;
  }
}

template <typename T>
void RowDecoder::gather(std::span<const std::uint8_t* const> planes, T* pixels) const {
  const int last = shape_.channels - 1;
  for (std::size_t x = 0; x < static_cast<std::size_t>(shape_.width); ++x, pixels += shape_.channels) {
    for (int c = 0; c <= last; ++c) {
      const int i = c == last && has_alpha(shape_) ? alpha_index_ : c;
      pixels[c] = planes.size() > 1 ? native_sample<T>(planes[i], x)
                                    : native_sample<T>(planes[0], x * encoding_.samples + i);
    }
    if constexpr (std::is_floating_point_v<T>) {
      for (int c = 0; c < last && encoding_.alpha == Alpha::premultiplied && pixels[last] > 0; ++c)
        pixels[c] /= pixels[last];
    }
  }
}

void swap_byte_pairs(std::span<std::uint8_t> bytes) {
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
}

void bits_to_bytes(const std::uint32_t* words, int width, bool inverted, std::uint8_t* bytes) {
  const int count = divide_up(width, 8);
  for (int i = 0; i < count; i += 4) {
    const std::uint32_t word = __builtin_bswap32(inverted ? ~words[i / 4] : words[i / 4]);
    if (count - i >= 4) {
      std::memcpy(bytes + i, &word, 4);
    } else {
      std::memcpy(bytes + i, &word, count - i);
    }
  }
}

}  // namespace pixkiln::io
