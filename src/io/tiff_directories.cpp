// libtiff takes quadratic time over a long chain of directories, and allocates by a directory's sizes before
// they can be asked for. So the chain is walked here first.
#include "io/tiff_directories.hpp"

#include <tiff.h>

#include <limits>
#include <unordered_set>

#include "base/limits.hpp"
#include "io/decoder.hpp"

namespace pixkiln::io {
namespace {

struct ChainLink : TiffDirectory {
  bool mask = false;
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

  [[nodiscard]] ChainLink directory(std::uint64_t start) const {
    ChainLink found{{start}};
    const std::size_t count_bytes = word_ == 8 ? 8 : 2;
    std::uint64_t at = start + count_bytes;
    for (std::uint64_t left = number(start, count_bytes); left > 0; --left, at += 4 + 2 * word_) {
      const std::uint64_t tag = number(at, 2);
      if (tag == TIFFTAG_SUBFILETYPE) {
        found.reduced = (value(at) & FILETYPE_REDUCEDIMAGE) != 0;
        found.mask = (value(at) & FILETYPE_MASK) != 0;
      }
      if (tag == TIFFTAG_SUBIFD) found.has_subimages = true;
      if (tag == TIFFTAG_EXTRASAMPLES) found.has_extra_samples_tag = true;
      if (tag == TIFFTAG_PHOTOMETRIC) found.has_inks = value(at) == PHOTOMETRIC_SEPARATED;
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

// Some writers flag whole pages as reduced, so a thumbnail must also be smaller than a page. Where every
// image has the flag, it must be as much smaller as a step of a pyramid is.
void drop_thumbnails(std::vector<TiffDirectory>& images) {
  const auto longer_side = [](const TiffDirectory& image) { return std::max(image.width, image.height); };
  std::int64_t longest = 0;
  std::int64_t longest_page = 0;
  for (const TiffDirectory& image : images) {
    longest = std::max(longest, longer_side(image));
    if (!image.reduced) longest_page = std::max(longest_page, longer_side(image));
  }
  // The scans of one batch differ by a few pixels.
  constexpr double least_share_of_a_page = 0.9;
  const auto is_thumbnail = [&](const TiffDirectory& image) {
    const std::int64_t side = longer_side(image);
    if (longest_page == 0) return side < longest && side <= (longest + 1) / 2;
    return image.reduced &&
           static_cast<double>(side) < least_share_of_a_page * static_cast<double>(longest_page);
  };
  std::erase_if(images, is_thumbnail);
}

}  // namespace

std::vector<TiffDirectory> find_tiff_pages(Bytes file) {
  // A page may bring a whole pyramid of smaller copies along.
  constexpr std::size_t most_directories_a_page = 32;
  const TiffChain chain(file);
  std::vector<TiffDirectory> images;
  std::unordered_set<std::uint64_t> seen;
  std::uint64_t bytes = 0;
  std::size_t sure_pages = 0;
  for (std::uint64_t at = chain.first(); at != 0;) {
    const ChainLink link = chain.directory(at);
    bytes += link.bytes;
    if (!seen.insert(at).second || bytes > file.size())
      throw BadFile("the TIFF is damaged: the directories of its pages overlap or run in a circle");
    if (!link.mask) images.push_back(link);
    if (!link.mask && !link.reduced) ++sure_pages;
    check_pages(std::max(sure_pages, seen.size() / most_directories_a_page));
    if (link.width > 0 && link.height > 0) check_size(link.width, link.height);
    if (link.tile_width > 0 && link.tile_height > 0) check_size(link.tile_width, link.tile_height);
    at = link.next;
  }
  if (seen.empty()) throw BadFile("the TIFF has no pages, as when its writer was stopped");
  if (images.empty()) return {chain.directory(chain.first())};
  drop_thumbnails(images);
  check_pages(images.size());
  return images;
}

}  // namespace pixkiln::io
