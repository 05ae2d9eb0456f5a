// libtiff takes quadratic time over a long chain of directories, and allocates by a directory's sizes before
// they can be asked for. So the chain is walked here first.
#include "io/tiff_directories.hpp"

#include <tiff.h>

#include <limits>
#include <unordered_set>

#include "base/limits.hpp"
#include "io/formats.hpp"

namespace pixkiln::io {
namespace {

struct TiffDirectory {
  std::int64_t kind = 0;
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t tile_width = 0;
  std::int64_t tile_height = 0;
  std::uint64_t bytes = 0;
  std::uint64_t next = 0;
};

class TiffChain {
 public:
  explicit TiffChain(Bytes file)
      : file_(file), big_endian_(file[0] == 'M'), word_(number(2, 2) == TIFF_VERSION_BIG ? 8 : 4) {}

  [[nodiscard]] std::uint64_t first() const { return number(word_, word_); }

  [[nodiscard]] TiffDirectory directory(std::uint64_t start) const {
    TiffDirectory found;
    const std::size_t count_bytes = word_ == 8 ? 8 : 2;
    std::uint64_t at = start + count_bytes;
    for (std::uint64_t left = number(start, count_bytes); left > 0; --left, at += 4 + 2 * word_) {
      const std::uint64_t tag = number(at, 2);
      if (tag == TIFFTAG_SUBFILETYPE) found.kind = value(at);
      if (tag == TIFFTAG_IMAGEWIDTH) found.width = value(at);
      if (tag == TIFFTAG_IMAGELENGTH) found.height = value(at);
      if (tag == TIFFTAG_TILEWIDTH) found.tile_width = value(at);
      if (tag == TIFFTAG_TILELENGTH) found.tile_height = value(at);
    }
    found.next = number(at, word_);
    found.bytes = at + word_ - start;
    return found;
  }

 private:
  [[nodiscard]] std::uint64_t number(std::uint64_t at, std::size_t size) const {
    if (at > file_.size() || size > file_.size() - at)
      throw BadFile("the TIFF is damaged or cut short: a page's directory lies past its end");
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < size; ++i) sum = sum << 8 | file_[at + (big_endian_ ? i : size - 1 - i)];
    return sum;
  }

  // 0 for the unusual types, which are left to libtiff.
  [[nodiscard]] std::int64_t value(std::uint64_t entry) const {
    const std::uint64_t type = number(entry + 2, 2);
    const std::size_t size = type == TIFF_SHORT ? 2 : type == TIFF_LONG ? 4 : type == TIFF_LONG8 ? 8 : 0;
    return static_cast<std::int64_t>(std::min<std::uint64_t>(
        number(entry + 4 + word_, size <= word_ ? size : 0), std::numeric_limits<std::int64_t>::max()));
  }

  Bytes file_;
  bool big_endian_;
  /// The size of an offset.
  std::size_t word_;
};

}  // namespace

std::vector<std::uint64_t> find_tiff_pages(Bytes file) {
  const TiffChain chain(file);
  std::vector<std::uint64_t> pages;
  std::unordered_set<std::uint64_t> seen;
  std::uint64_t bytes = 0;
  for (std::uint64_t at = chain.first(); at != 0;) {
    const TiffDirectory directory = chain.directory(at);
    bytes += directory.bytes;
    if (!seen.insert(at).second || bytes > file.size())
      throw BadFile("the TIFF is damaged: the directories of its pages overlap or run in a circle");
    if ((directory.kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) pages.push_back(at);
    // A page may bring a whole pyramid of smaller copies along.
    check_pages(std::max(pages.size(), seen.size() / 32));
    if (directory.width > 0 && directory.height > 0) check_size(directory.width, directory.height);
    if (directory.tile_width > 0 && directory.tile_height > 0)
      check_size(directory.tile_width, directory.tile_height);
    at = directory.next;
  }
  if (seen.empty()) throw BadFile("the TIFF has no pages, as when its writer was stopped");
  return pages.empty() ? std::vector{chain.first()} : pages;
}

}  // namespace pixkiln::io
