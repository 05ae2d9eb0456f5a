// The libFuzzer targets, of which PIXKILN_FUZZ names one. scripts/fuzz builds and runs them. An input may be
// refused with one of the library's errors; any other exception is a finding.
#include <oneapi/tbb/global_control.h>
#include <xxhash.h>

#include <cstdlib>
#include <fstream>
#include <map>

#include "cli/blend_spelling.hpp"
#include "io/codecs.hpp"
#include "io/orientation.hpp"
#include "io/png_chunks.hpp"
#include "io/tiff_directories.hpp"
#include "io/video_stream.hpp"
#include "io/y4m_header.hpp"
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

void pnm(Bytes input) {
  if (!io::starts_like_pnm(as_text(input))) return;
  io::blaming("pnm", [&] {
    const auto decoder = io::open_pnm(MappedFile(saved("in.pnm", as_text(input))));
    for (int page = 0; page < decoder->pages(); ++page)
      require(decoder->describe(page).shape == decoder->decode(page).shape());
  });
}

void png(Bytes input) {
  io::blaming("png", [&] {
    io::PngChunks chunks(input);
    std::array<std::uint8_t, 7> piece{};
    std::size_t given = 0;
    while (chunks.read(piece)) given += piece.size();
    require(given <= input.size());
    chunks.verify();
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
      {"pnm", fuzz::pnm},     {"tiff", fuzz::tiff},
      {"y4m", fuzz::y4m},     {"operations", fuzz::operations},
      {"lists", fuzz::lists}, {"kernel", fuzz::kernel},
      {"cache", fuzz::cache}, {"exif", fuzz::exif},
      {"png", fuzz::png}};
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
