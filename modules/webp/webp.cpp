#include <fmt/format.h>
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "io/stored_pages.hpp"

namespace pixkiln::io {
namespace {

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

void require(bool sound) {
  if (!sound) throw BadFile("the WebP is damaged or cut short");
}

std::vector<std::uint8_t> chunk_of(const WebPDemuxer* demuxer, const char* type) {
  WebPChunkIterator found{};
  if (WebPDemuxGetChunk(demuxer, type, 1, &found) == 0) return {};
  return {found.chunk.bytes, found.chunk.bytes + found.chunk.size};
}

class WebpPages : public StoredPages {
 public:
  explicit WebpPages(const StoredFile& file) : data_{file.bytes.data(), file.bytes.size()} {
    WebPBitstreamFeatures features{};
    require(WebPGetFeatures(data_.bytes, data_.size, &features) == VP8_STATUS_OK);
    file.check_size(features.width, features.height);
    const Owned<WebPDemuxer> demuxer(WebPDemux(&data_), WebPDemuxDelete);
    require(demuxer != nullptr);
    has_canvas_ = features.has_animation != 0;
    frames_ = WebPDemuxGetI(demuxer.get(), WEBP_FF_FRAME_COUNT);
    const bool alpha = features.has_alpha != 0;
    page_ = {.width = features.width,
             .height = features.height,
             .encoding = {.model = ColourModel::rgb,
                          .samples = alpha || has_canvas_ ? 4 : 3,
                          .alpha = alpha ? Alpha::straight : Alpha::none},
             .icc_profile = chunk_of(demuxer.get(), "ICCP"),
             .exif = chunk_of(demuxer.get(), "EXIF"),
             .xmp = chunk_of(demuxer.get(), "XMP ")};
  }

  [[nodiscard]] std::optional<StoredPage> describe(int /*page*/) const override { return page_; }

  void decode(int /*page*/, RowReceiver& receiver) const override {
    const auto give = [&](const std::uint8_t* pixels) {
      receiver.start(page_);
      for (int y = 0; y < page_.height; ++y)
        receiver.take(y, pixels + y * page_.width * page_.encoding.samples);
    };
    if (has_canvas_) {
      const Owned<WebPAnimDecoder> decoder(WebPAnimDecoderNew(&data_, nullptr), WebPAnimDecoderDelete);
      std::uint8_t* canvas = nullptr;
      int time = 0;
      require(decoder && WebPAnimDecoderGetNext(decoder.get(), &canvas, &time) != 0);
      return give(canvas);
    }
    const auto decode_still = page_.encoding.samples == 4 ? WebPDecodeRGBA : WebPDecodeRGB;
    int width = 0;
    int height = 0;
    const std::unique_ptr<std::uint8_t, void (*)(void*)> pixels(
        decode_still(data_.bytes, data_.size, &width, &height), WebPFree);
    require(pixels && width == page_.width && height == page_.height);
    give(pixels.get());
  }

  [[nodiscard]] std::vector<std::string> omissions() const override {
    if (frames_ > 1) return {animation_notice};
    return {};
  }

 private:
  WebPData data_;
  StoredPage page_;
  bool has_canvas_ = false;
  std::uint32_t frames_ = 0;
};

std::unique_ptr<StoredPages> open(const StoredFile& file) {
  return std::make_unique<WebpPages>(file);
}

std::vector<std::uint8_t> with_metadata(const WebPData& plain, const PictureToEncode& picture) {
  const Owned<WebPMux> mux(WebPMuxCreate(&plain, 0), WebPMuxDelete);
  if (!mux) throw std::bad_alloc();
  for (const auto& [type, bytes] :
       {std::pair{"ICCP", picture.icc_profile}, {"EXIF", picture.exif}, {"XMP ", picture.xmp}}) {
    const WebPData chunk{bytes.data(), bytes.size()};
    if (!bytes.empty() && WebPMuxSetChunk(mux.get(), type, &chunk, 0) != WEBP_MUX_OK) throw std::bad_alloc();
  }
  WebPData whole{};
  const Owned<WebPData> cleared(&whole, WebPDataClear);
  if (WebPMuxAssemble(mux.get(), &whole) != WEBP_MUX_OK) throw std::bad_alloc();
  return {whole.bytes, whole.bytes + whole.size};
}

std::vector<std::uint8_t> encode(const PictureToEncode& given) {
  WebPConfig config{};
  WebPPicture picture{};
  if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0)
    throw BadFile("cannot write: libwebp has another version than pixkiln was built with");
  // `exact` keeps the colour of clear pixels. Without loss, the quality would only set the effort.
  config.lossless = config.exact = picture.use_argb = static_cast<int>(given.lossless);
  if (!given.lossless) config.quality = static_cast<float>(given.quality);

  const Owned<WebPPicture> freed(&picture, WebPPictureFree);
  picture.width = given.pixels.shape.width;
  picture.height = given.pixels.shape.height;
  const auto take = given.pixels.shape.channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
  if (take(&picture, given.pixels.row(0), static_cast<int>(given.pixels.stride)) == 0) throw std::bad_alloc();

  WebPMemoryWriter written{};
  WebPMemoryWriterInit(&written);
  const Owned<WebPMemoryWriter> cleared(&written, WebPMemoryWriterClear);
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &written;
  if (WebPEncode(&config, &picture) == 0) {
    throw BadFile(fmt::format("cannot write: libwebp fails with error {}; try a lower quality, or .png",
                              static_cast<int>(picture.error_code)));
  }
  return with_metadata({written.mem, written.size}, given);
}

}  // namespace

PIXKILN_MODULE_ENTRY const FormatModule PIXKILN_FORMAT_MODULE{open, encode};

}  // namespace pixkiln::io
