// The first picture of a GIF, at its place on the file's screen.
#include <fmt/format.h>
#include <gif_lib.h>

#include <algorithm>

#include "io/stored_pages.hpp"

namespace pixkiln::io {
namespace {

class GifStream {
 public:
  explicit GifStream(Bytes file) : rest_(file) {
    int error = 0;
    gif_ = DGifOpen(this, read, &error);
    if (gif_ == nullptr) refuse(GifErrorString(error));
  }
  GifStream(const GifStream&) = delete;
  GifStream& operator=(const GifStream&) = delete;
  ~GifStream() { DGifCloseFile(gif_, nullptr); }

  [[noreturn]] static void refuse(const char* cause) {
    throw BadFile(fmt::format("the GIF is damaged or cut short: {}",
                              cause != nullptr ? cause : "giflib gives no cause"));
  }

  [[nodiscard]] const GifFileType& gif() const { return *gif_; }
  /// Of the latest picture, or NO_TRANSPARENT_COLOR.
  [[nodiscard]] int clear_index() const { return clear_index_; }

  /// False at the end, where some writers leave out the last byte.
  bool next_picture() {
    for (GifRecordType type{}; !rest_.empty();) {
      // Some writers end a record twice.
      if (rest_[0] == 0) {
        rest_ = rest_.subspan(1);
        continue;
      }
      check(DGifGetRecordType(gif_, &type));
      if (type == TERMINATE_RECORD_TYPE) break;
      if (type == IMAGE_DESC_RECORD_TYPE) {
        check(DGifGetImageDesc(gif_));
        return true;
      }
      read_extension();
    }
    return false;
  }

  void skip_pixels() {
    int code_size = 0;
    GifByteType* block = nullptr;
    check(DGifGetCode(gif_, &code_size, &block));
    while (block != nullptr) check(DGifGetCodeNext(gif_, &block));
  }

  void read_row(std::uint8_t* indices) { check(DGifGetLine(gif_, indices, gif_->Image.Width)); }

 private:
  static int read(GifFileType* gif, GifByteType* to, int size) {
    Bytes& rest = static_cast<GifStream*>(gif->UserData)->rest_;
    const std::size_t count = std::min<std::size_t>(size, rest.size());
    std::copy_n(rest.begin(), count, to);
    rest = rest.subspan(count);
    return static_cast<int>(count);
  }

  void check(int status) const {
    if (status == GIF_ERROR) refuse(GifErrorString(gif_->Error));
  }

  void read_extension() {
    int code = 0;
    GifByteType* block = nullptr;
    check(DGifGetExtension(gif_, &code, &block));
    if (GraphicsControlBlock control{}; code == GRAPHICS_EXT_FUNC_CODE && block != nullptr &&
                                        DGifExtensionToGCB(block[0], block + 1, &control) == GIF_OK)
      clear_index_ = control.TransparentColor;
    while (block != nullptr) check(DGifGetExtensionNext(gif_, &block));
  }

  Bytes rest_;
  GifFileType* gif_ = nullptr;
  int clear_index_ = NO_TRANSPARENT_COLOR;
};

class GifPages : public StoredPages {
 public:
  explicit GifPages(const StoredFile& file) : file_(file.bytes) {
    GifStream stream(file_);
    if (!stream.next_picture()) GifStream::refuse("it has no picture");
    const GifImageDesc& picture = stream.gif().Image;
    // A screen that is too small for the picture grows, as in browsers.
    page_.width = std::max(stream.gif().SWidth, picture.Left + picture.Width);
    page_.height = std::max(stream.gif().SHeight, picture.Top + picture.Height);
    file.check_size(page_.width, page_.height);
    read_palette(stream);
    stream.skip_pixels();
    // To the end, so that a file that is cut short is noticed.
    for (; stream.next_picture(); stream.skip_pixels()) animated_ = true;
  }

  [[nodiscard]] std::optional<StoredPage> describe(int /*page*/) const override { return page_; }

  void decode(int /*page*/, RowReceiver& receiver) const override {
    GifStream stream(file_);
    stream.next_picture();
    const GifImageDesc& picture = stream.gif().Image;
    receiver.start(page_);
    std::vector<std::uint8_t> row(page_.width, ground_);
    // The first row and the step of each pass.
    using Passes = std::vector<std::pair<int, int>>;
    for (const auto& [first, step] :
         picture.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
      for (int y = first; y < picture.Height; y += step) {
        if (picture.Width > 0) stream.read_row(&row[picture.Left]);
        receiver.take(picture.Top + y, row.data());
      }
    }
    std::ranges::fill(row, ground_);
    for (int y = 0; y < page_.height; ++y) {
      if (y < picture.Top || y >= picture.Top + picture.Height) receiver.take(y, row.data());
    }
  }

  [[nodiscard]] std::vector<std::string> omissions() const override {
    if (animated_) return {animation_notice};
    return {};
  }

 private:
  void read_palette(const GifStream& stream) {
    const GifFileType& gif = stream.gif();
    const ColorMapObject* colours = gif.Image.ColorMap != nullptr ? gif.Image.ColorMap : gif.SColorMap;
    if (colours == nullptr) GifStream::refuse("it has no palette");
    page_.encoding.model = ColourModel::palette;
    auto& palette = page_.encoding.palette;
    for (const GifColorType& colour : std::span(colours->Colors, colours->ColorCount))
      palette.push_back({colour.Red, colour.Green, colour.Blue, UINT8_MAX});
    if (gif.SBackGroundColor < colours->ColorCount) ground_ = gif.SBackGroundColor;
    if (stream.clear_index() == NO_TRANSPARENT_COLOR) return;
    ground_ = stream.clear_index();
    if (ground_ >= palette.size()) palette.resize(ground_ + 1, {0, 0, 0, UINT8_MAX});
    palette[ground_][3] = 0;
  }

  Bytes file_;
  StoredPage page_;
  /// The index of the screen around the picture.
  std::uint8_t ground_ = 0;
  bool animated_ = false;
};

std::unique_ptr<StoredPages> open(const StoredFile& file) {
  return std::make_unique<GifPages>(file);
}

}  // namespace

PIXKILN_MODULE_ENTRY const FormatModule PIXKILN_FORMAT_MODULE{open, nullptr};

}  // namespace pixkiln::io
