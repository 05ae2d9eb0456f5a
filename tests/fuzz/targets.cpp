// The libFuzzer targets, of which PIXKILN_FUZZ names one. scripts/fuzz builds and runs them. An input may be
// refused with one of the library's errors; any other exception is a finding.
#include <oneapi/tbb/global_control.h>
#include <xxhash.h>
#include <zlib.h>

#include <cstdlib>
#include <fstream>
#include <map>

#include "cli/blend_spelling.hpp"
#include "io/codecs.hpp"
#include "io/deflate.hpp"
#include "io/orientation.hpp"
#include "io/png_chunks.hpp"
#include "io/png_filters.hpp"
#include "io/quick_block.hpp"
#include "io/tiff_directories.hpp"
#include "io/video_stream.hpp"
#include "io/y4m_header.hpp"
#include "ops/fusion/criteria.hpp"
#include "ops/jpeg/decode.hpp"
#include "ops/own_code/parameters.hpp"
#include "pixkiln/limits.hpp"
#include "runtime/opencl/disk_cache.hpp"

namespace pixkiln::fuzz {
namespace {

namespace fs = std::filesystem;

std::string_view as_text(Bytes input) {
  return {reinterpret_cast<const char*>(input.data()), input.size()};
}

// The working folder is the fuzzer's own.
fs::path saved(const fs::path& name, std::string_view content) {
  // Overwriting would wait for the disk.
  fs::remove(name);
  std::ofstream(name, std::ios::binary) << content;
  return name;
}

void require(bool holds) {
  if (!holds) std::abort();
}

XXH64_hash_t hash_of(const HostImage& image) {
  XXH64_hash_t hash = 0;
  for (int y = 0; y < image.shape().height; ++y)
    hash = XXH3_64bits_withSeed(image.row(y), image.shape().row_bytes(), hash);
  return hash;
}

// Whatever the kernels accept, libjpeg must accept too, with the same bytes.
void jpeg(Bytes input) {
  static const Context context({.device = "native"});
  const auto decoder = io::open_jpeg(io::Input::borrowing(input));
  const std::optional<CodedJpeg> coded = io::blaming("jpeg", [&] { return decoder->coded_jpeg(); });
  if (!coded) return;
  // A buffer that is used again would hide a store past the end of a smaller one.
  context.release_memory();
  const std::optional<Image> image = pixkiln::jpeg::decode(std::array{&*coded}, context)[0];
  if (image) require(hash_of(download(*image)) == hash_of(decoder->decode(0)));
}

void pnm(Bytes input) {
  if (!io::starts_like_pnm(as_text(input))) return;
  io::blaming("pnm", [&] {
    const auto decoder = io::open_pnm(MappedFile(saved("in.pnm", as_text(input))));
    for (int page = 0; page < decoder->pages(); ++page)
      require(decoder->describe(page).shape == decoder->decode(page).shape());
  });
}

void pack_and_unpack(Bytes input) {
  const std::size_t step = std::array<std::size_t, 6>{1, 2, 3, 4, 6, 8}[input[0] % 6];
  const io::PngRowLayout layout{input.size() / 2 / step * step, step};
  std::array<std::vector<std::uint8_t>, 4> rows;
  rows.fill(std::vector<std::uint8_t>(layout.bytes + 2 * io::png_row_margin));
  auto& [row, above, stored, back] = rows;
  std::ranges::copy(input.first(layout.bytes), &above[io::png_row_margin]);
  std::ranges::copy(input.last(layout.bytes), &row[io::png_row_margin]);
  io::filter_png_row(layout, &row[io::png_row_margin], &above[io::png_row_margin], stored.data());
  io::unfilter_png_row(layout, stored.data(), &above[io::png_row_margin], &back[io::png_row_margin]);
  require(back == row);

  std::vector<std::uint8_t> stream(io::zlib_head.begin(), io::zlib_head.end());
  auto [block, bits] =
      io::quick_block(input, input[0] % 2 == 0 ? io::find_byte_runs(input) : io::find_repeats(input));
  // Marks it as the last.
  block[0] |= 1;
  stream.insert(stream.end(), block.begin(), block.begin() + static_cast<std::ptrdiff_t>((bits + 7) / 8));
  const uLong checksum = adler32_z(1, input.data(), input.size());
  for (const int shift : {24, 16, 8, 0}) stream.push_back(checksum >> shift);
  std::vector<std::uint8_t> inflated(input.size());
  require(io::inflate_whole(stream, inflated) == input.size());
}

void png(Bytes input) {
  io::blaming("png", [&] {
    io::PngChunks chunks(input);
    std::array<std::uint8_t, 7> piece{};
    std::size_t given = 0;
    while (chunks.read(piece)) given += piece.size();
    require(given <= input.size());
    std::ignore = chunks.xmp();
    // Without the checksums in its way, the fuzzer reaches the coders.
    if (input.size() > 1) pack_and_unpack(input);
    chunks.verify();
    std::ignore = io::open_png(io::Input::borrowing(input))->decode(0);
  });
}

void bmp(Bytes input) {
  io::blaming("bmp", [&] {
    const auto decoder = io::open_bmp(io::Input::borrowing(input));
    const HostImage whole = decoder->decode(0);
    require(whole.shape() == decoder->describe(0).shape && hash_of(whole) == hash_of(decoder->decode(0)));
  });
}

void tiff(Bytes input) {
  if (!as_text(input).starts_with("II") && !as_text(input).starts_with("MM")) return;
  io::blaming("tiff", [&] {
    // The sanitizer sees the end of the input, but not that of a mapped file.
    io::find_tiff_pages(input);
    const auto decoder = io::open_tiff(MappedFile(saved("in.tif", as_text(input))));
    for (int page = 0; page < std::min(decoder->pages(), 3); ++page) {
      const io::PageInfo info = decoder->describe(page);
      const HostImage whole = decoder->decode(page);
      require(whole.shape() == info.shape);
      // Pixels that were never written would differ.
      require(hash_of(whole) == hash_of(decoder->decode(page)));
      const int top = (info.shape.height - 1) / info.row_unit * info.row_unit;
      const int rest = info.shape.height - top;
      require(decoder->decode_rows(page, top, rest).shape().height == rest);
    }
  });
}

void exif(Bytes input) {
  Metadata metadata;
  require(io::read_exif(input, metadata) >= 0);
  if (const auto& resolution = metadata.resolution) require(resolution->x > 0 && resolution->y > 0);
  metadata.resolution = Resolution{300, 300};
  require(io::exif_to_write(metadata, {70'000, 5}).size() <= input.size());
  io::read_exif_of_tiff(input, 0, metadata);
  const std::vector<std::uint8_t> rebuilt = io::exif_block_of(io::parse_exif(input));
  require(io::exif_block_of(io::parse_exif(rebuilt)).size() <= rebuilt.size());
  io::read_xmp(input, metadata);
}

void y4m(Bytes input) {
  // Anything else would be FFmpeg's.
  if (!as_text(input).starts_with(io::y4m_signature)) return;
  const auto source = io::open_bytes(saved("in.y4m", as_text(input)), false, {});
  const auto reader = io::open_video(*source, {}, {});
  const VideoFormat& format = reader->header().format;
  const std::string written = io::y4m_header(format, reader->header().extensions);
  require(io::parse_y4m_header(written.substr(io::y4m_signature.size())).video.format.frame.bytes() ==
          format.frame.bytes());
  while (const auto header = reader->next()) {
    std::vector<std::byte> frame(header->format.bytes());
    reader->read(frame);
  }
}

void operations(Bytes input) {
  require(parse_operation(as_text(input)) != nullptr);
}

void kernel(Bytes input) {
  for (const own_code::KernelParameter& parameter : own_code::parameters_of("k", as_text(input)))
    require(!parameter.name.empty());
}

void weights(Bytes input) {
  using W = FusionWeights;
  constexpr std::array texts{&W::exposure_cutoff, &W::grey_projector, &W::contrast_edge_scale,
                             &W::contrast_min_curvature, &W::entropy_cutoff};
  if (input.empty()) return;
  FusionWeights given;
  given.*texts.at(input[0] % texts.size()) = as_text(input.subspan(1));
  const fusion::Criteria criteria(given, 255);
  require(criteria.exposure.lower < criteria.exposure.upper && criteria.edge_scale >= 0);
}

void lists(Bytes input) {
  // Without a slash a list can name no list but itself and its neighbour.
  const std::string_view text = as_text(input);
  if (text.find('/') != std::string_view::npos) return;
  const std::size_t split = std::min(text.find('|'), text.size());
  saved("a", text.substr(0, split));
  saved("b", text.substr(std::min(split + 1, text.size())));
  for (const LayerFile& file : cli::parse_layer_files({"@a"})) require(!file.path.empty());
}

// The input takes the place of a sound entry, and gives nothing or all that follows its checksum. The fuzzer
// does find the checksums of other contents.
void cache(Bytes input) {
  static const std::vector<std::uint8_t> binary(100, 7);
  static const runtime::opencl::DiskCache entries("cache");
  static const fs::path entry = [] {
    entries.store("key", binary);
    const auto is_entry = [](const fs::path& path) { return path.extension() == ".bin"; };
    fs::path path = *std::find_if(fs::directory_iterator("cache"), {}, is_entry);
    fs::copy_file(path, "corpus/entry", fs::copy_options::overwrite_existing);
    return path;
  }();
  saved(entry, as_text(input));
  if (const auto loaded = entries.load("key"))
    require(std::ranges::equal(*loaded, input.subspan(sizeof(XXH64_hash_t))));
}

}  // namespace
}  // namespace pixkiln::fuzz

namespace {
void (*target)(pixkiln::Bytes) = nullptr;
}

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  namespace fuzz = pixkiln::fuzz;
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  pixkiln::set_limits({.pixels = 1 << 18});
  const std::map<std::string, void (*)(pixkiln::Bytes)> targets{
      {"pnm", fuzz::pnm},         {"tiff", fuzz::tiff},
      {"y4m", fuzz::y4m},         {"operations", fuzz::operations},
      {"lists", fuzz::lists},     {"kernel", fuzz::kernel},
      {"cache", fuzz::cache},     {"exif", fuzz::exif},
      {"png", fuzz::png},         {"bmp", fuzz::bmp},
      {"weights", fuzz::weights}, {"jpeg", fuzz::jpeg}};
  const char* name = std::getenv("PIXKILN_FUZZ");
  target = targets.at(name != nullptr ? name : "");
  // The cache's target writes its own seed, before the corpus is read.
  if (target == fuzz::cache) target({});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  target({data, size});
  return 0;
} catch (const pixkiln::Error&) {
  return 0;
}
