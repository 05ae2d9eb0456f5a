#include "io/tiff_handle.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "io/decoder.hpp"

namespace pixkiln::io {

struct TiffCallbacks {
  static TiffHandle& of(void* handle) { return *static_cast<TiffHandle*>(handle); }

  // Makes the header name the wanted page as the first. To go to a later one, libtiff would count all pages.
  static void redirect(const TiffHandle& self, std::span<std::uint8_t> fetched) {
    const bool big_endian = self.bytes_[0] == 'M';
    const std::size_t word = self.bytes_[big_endian ? 3 : 2] == TIFF_VERSION_BIG ? 8 : 4;
    for (std::size_t i = 0; i < word; ++i) {
      if (const std::size_t at = word + i - self.position_; at < fetched.size())
        fetched[at] = self.directory_ >> 8 * (big_endian ? word - 1 - i : i);
    }
  }

  static tmsize_t read(thandle_t handle, void* to, tmsize_t size) {
    TiffHandle& self = of(handle);
    if (self.stream_ != nullptr) return static_cast<tmsize_t>(std::fread(to, 1, size, self.stream_));
    const Bytes rest = self.bytes_.subspan(std::min<std::size_t>(self.position_, self.bytes_.size()));
    const std::size_t count = std::min<std::size_t>(size, rest.size());
    std::copy_n(rest.begin(), count, static_cast<std::uint8_t*>(to));
    if (self.directory_ != 0) redirect(self, {static_cast<std::uint8_t*>(to), count});
    self.position_ += count;
    return static_cast<tmsize_t>(count);
  }

  static tmsize_t write(thandle_t handle, void* from, tmsize_t size) try {
    TiffHandle& self = of(handle);
    if (self.stream_ != nullptr) return static_cast<tmsize_t>(std::fwrite(from, 1, size, self.stream_));
    self.written_.resize(std::max<std::size_t>(self.written_.size(), self.position_ + size));
    std::memcpy(self.written_.data() + self.position_, from, size);
    self.bytes_ = self.written_;
    self.position_ += size;
    return size;
  } catch (const std::bad_alloc&) {
    return -1;
  }

  static toff_t seek(thandle_t handle, toff_t offset, int origin) {
    TiffHandle& self = of(handle);
    if (self.stream_ != nullptr) {
      return fseeko(self.stream_, static_cast<off_t>(offset), origin) == 0 ? ftello(self.stream_) : -1;
    }
    if (origin != SEEK_SET) offset += origin == SEEK_CUR ? self.position_ : self.bytes_.size();
    return self.position_ = offset;
  }

  static toff_t size(thandle_t handle) {
    const toff_t here = seek(handle, 0, SEEK_CUR);
    const toff_t end = seek(handle, 0, SEEK_END);
    seek(handle, here, SEEK_SET);
    return end;
  }

  static int map(thandle_t handle, void** base, toff_t* length) {
    *base = const_cast<std::uint8_t*>(of(handle).bytes_.data());
    *length = of(handle).bytes_.size();
    return 1;
  }

  static std::string text(const char* format, va_list values) {
    std::array<char, 512> buffer{};
    std::vsnprintf(buffer.data(), buffer.size(), format, values);
    return buffer.data();
  }

  static int error(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format, va_list values) {
    if (of(handle).message_.empty()) of(handle).message_ = text(format, values);
    return 1;
  }

  // libtiff only warns of most damage, and makes up the pixels.
  static int warning(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format,
                     va_list values) {
    const std::string message = text(format, values);
    const auto says = [&](std::string_view words) { return message.find(words) != std::string::npos; };
    constexpr std::array losses{"Premature", "Line length mismatch", "Discarding",
                                "Terminating PackBitsDecode", "Corrupt JPEG data"};
    unsigned extra = 0;
    const bool is_slack = std::sscanf(message.c_str(), "Corrupt JPEG data: %u extraneous", &extra) == 1 &&
                          extra <= most_jpeg_slack;
    if (std::ranges::any_of(losses, says) && !is_slack) of(handle).message_ = message;
    if (says("IO error during reading of") && !says("\"Tag ")) of(handle).lacks_tag_ = true;
    return 1;
  }
};

TiffHandle::TiffHandle(Bytes file, std::uint64_t directory) : bytes_(file), directory_(directory) {
  open("r");
  if (!lacks_tag_) return;
  TIFFCleanup(tiff_);
  throw BadFile("the TIFF is damaged or cut short: the value of a tag lies past its end");
}

TiffHandle::TiffHandle(std::FILE* stream, const char* mode) : stream_(stream) {
  open(mode);
}

TiffHandle::TiffHandle() {
  open("w");
}

TiffHandle::~TiffHandle() {
  TIFFCleanup(tiff_);
}

void TiffHandle::open(const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), TiffCallbacks::error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), TiffCallbacks::warning, this);
  tiff_ = TIFFClientOpenExt(
      "TIFF", mode, this, TiffCallbacks::read, TiffCallbacks::write, TiffCallbacks::seek,
      [](thandle_t) { return 0; }, TiffCallbacks::size, TiffCallbacks::map, [](thandle_t, void*, toff_t) {},
      options.get());
  check(tiff_ != nullptr);
}

void TiffHandle::check(bool succeeded) const {
  if (succeeded) return;
  const std::string cause = message_.empty() ? "libtiff gives no cause" : message_;
  throw BadFile(written_.empty() && stream_ == nullptr
                    ? "the TIFF is damaged, cut short or of a rare kind: " + cause
                    : cause);
}

}  // namespace pixkiln::io
