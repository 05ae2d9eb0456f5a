#include "ops/jpeg/decode.hpp"

#include "ops/jpeg/batch.hpp"
#include "pixkiln/orientation.hpp"

namespace pixkiln::jpeg {
namespace {

// This much keeps a large GPU busy, and leaves a small one room for the pictures.
constexpr std::size_t usual_batch_bytes = std::size_t{256} << 20;
// A batch's offsets have 32 bits.
constexpr std::size_t most_batch_bytes = std::size_t{4} << 30;

std::size_t bytes_in_batch(const CodedJpeg& file) {
  // Tables and the list of pieces are small beside this.
  constexpr std::size_t least_bytes = 64 << 10;
  return std::max({coefficient_bytes(file), 2 * file.scan.size(), least_bytes});
}

Image as_seen(const Image& stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  constexpr std::array<int, 9> quarters{0, 0, 0, 2, 2, 1, 1, 3, 3};
  const Image turned = orientation == 2 ? stored : turn(stored, {quarters.at(orientation)});
  const bool is_mirrored = orientation == 2 || orientation == 4 || orientation == 5 || orientation == 7;
  return is_mirrored ? flip(turned) : turned;
}

void decode_batch(std::span<const CodedJpeg* const> files, const Context& context,
                  std::optional<Image>* results) {
  Batch batch(context.runtime(), files);
  batch.find_runs();
  if (files.size() == 1 && !batch.is_clean(0)) return;
  batch.reconstruct();
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (batch.is_clean(i))
      results[i] = as_seen(batch.pixels(i), files[i]->orientation).with_metadata(files[i]->metadata);
  }
}

}  // namespace

std::vector<std::optional<Image>> decode(std::span<const CodedJpeg* const> files, const Context& context) {
  const std::size_t most_bytes =
      std::min<std::size_t>(context.runtime()->choice().device.max_buffer_bytes / 2, most_batch_bytes);
  std::vector<std::optional<Image>> results(files.size());
  for (std::size_t first = 0, end = 0; first < files.size(); first = end) {
    std::size_t bytes = bytes_in_batch(*files[end++]);
    while (end < files.size() &&
           bytes + bytes_in_batch(*files[end]) <= std::min(usual_batch_bytes, most_bytes))
      bytes += bytes_in_batch(*files[end++]);
    if (bytes <= most_bytes) decode_batch(files.subspan(first, end - first), context, &results[first]);
  }
  return results;
}

}  // namespace pixkiln::jpeg
