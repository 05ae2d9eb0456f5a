#include "modules/ffmpeg/reader.hpp"

#include <cmath>
#include <utility>

namespace pixkiln::ffmpeg {
namespace {

// Decoders log errors for sound streams too, so only these words count.
bool tells_of_patching(std::string_view message) {
  return std::ranges::any_of(
      std::array{"concealing ", "CRC mismatch", "error while decoding MB", "overread ", "error count",
                 "error dc", "bytestream end mismatching"},
      [&](std::string_view words) { return message.find(words) != std::string_view::npos; });
}

}  // namespace

Reader::Reader(const io::ContainerInput& input, io::Notice notice)
    : name_(input.source.name()),
      notice_(std::move(notice)),
      demuxer_(input, notice_),
      listener_([this](int, std::string_view message) {
        if (tells_of_patching(message)) decoder_patched_ = true;
      }) {
  open_decoder();
  for (Owned<AVFrame> frame; ahead_.size() < 4 && (frame = decode());) ahead_.push_back(std::move(frame));
  if (ahead_.empty()) throw FileError(fmt::format("{}: no frame of its video can be decoded", name_));

  const AVStream& stream = demuxer_.video();
  AVFrame& first = *ahead_.front();
  choose_crop(first);
  header_.format = {format_for(first), choose_rate()};
  if (!read_orientation(stream, first, header_.format))
    warn("it is to be shown at a slant, and is turned to the nearest right angle");
  const double seconds = stream.duration > 0 ? av_q2d(stream.time_base) * static_cast<double>(stream.duration)
                                             : 1e-6 * static_cast<double>(demuxer_.format().duration);
  header_.expected_frames = std::llround(std::max(seconds, 0.0) * value_of(header_.format.rate));
  tags_ = passed_tags(stream, first);
  has_captions_ = av_frame_get_side_data(&first, AV_FRAME_DATA_A53_CC) != nullptr;

  const AVPixFmtDescriptor& pixels = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(first.format));
  if ((pixels.flags & AV_PIX_FMT_FLAG_ALPHA) != 0 && (pixels.flags & AV_PIX_FMT_FLAG_PAL) == 0)
    warn("its alpha channel is left out", io::Loss::some);
  if (av_frame_get_side_data(&first, AV_FRAME_DATA_DYNAMIC_HDR_PLUS) != nullptr ||
      !find_side_data(stream, AV_PKT_DATA_DOVI_CONF).empty()) {
    warn("its HDR10+ or Dolby Vision data, which changes from scene to scene, is left out", io::Loss::some);
  }
}

void Reader::open_decoder() {
  const AVStream& stream = demuxer_.video();
  const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
  if (codec == nullptr)
    throw FileError(fmt::format("{}: FFmpeg has no decoder for {}", name_, describe(stream)));
  decoder_ = own(avcodec_alloc_context3(codec));
  check(avcodec_parameters_to_context(decoder_.get(), stream.codecpar), name_, "set up its decoder");
  decoder_->pkt_timebase = stream.time_base;
  decoder_->thread_count = 0;
  decoder_->opaque = &listener_;
  check(avcodec_open2(decoder_.get(), codec, nullptr), name_, "set up its decoder");
}

Owned<AVFrame> Reader::decode() {
  Owned<AVFrame> frame = own(av_frame_alloc());
  for (;;) {
    int status = avcodec_receive_frame(decoder_.get(), frame.get());
    if (decoder_patched_.exchange(false)) note_damage("parts of a frame are missing");
    if (status >= 0) {
      demuxer_.check_size(frame->width, frame->height);
      past_key_frame_ = past_key_frame_ || is_key_frame(*frame);
      if (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0)
        note_damage("parts of a frame are missing");
      return frame;
    }
    if (status == AVERROR(EAGAIN)) status = feed_decoder();
    if (status == AVERROR_EOF) return nullptr;
    if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    if (status < 0) note_damage("a frame cannot be decoded");
  }
}

int Reader::feed_decoder() {
  Owned<AVPacket> packet = demuxer_.next();
  // A decoder would take an empty packet for an error, or for the end.
  for (; packet && packet->size == 0; packet = demuxer_.next()) {
    // These two codecs repeat a frame in this way.
    const bool is_repeat = decoder_->codec_id == AV_CODEC_ID_THEORA || decoder_->codec_id == AV_CODEC_ID_VP8;
    if (!is_repeat && !std::exchange(warned_of_empty_packets_, true))
      warn("some of its video packets are empty, and are taken for dropped frames");
  }
  if (packet && !std::exchange(fed_, true)) past_key_frame_ = (packet->flags & AV_PKT_FLAG_KEY) != 0;
  return avcodec_send_packet(decoder_.get(), packet.get());
}

void Reader::note_damage(std::string_view cause) {
  if (past_key_frame_) demuxer_.report_damage(cause);
}

void Reader::choose_crop(AVFrame& first) {
  const Margins wanted = container_crop(demuxer_.video());
  if (wanted.left + wanted.right >= first.width || wanted.top + wanted.bottom >= first.height)
    return warn("its container crops the whole picture away, so that crop is ignored");
  const Margins margins = whole_sample_crop(wanted, first, is_interlaced(format_for(first)));
  if (margins != wanted) {
    warn(fmt::format(
        "its container's crop, {}:{}:{}:{}, would split samples or fields, so {}:{}:{}:{} is applied",
        wanted.top, wanted.bottom, wanted.left, wanted.right, margins.top, margins.bottom, margins.left,
        margins.right));
  }
  crop_ = {margins, first.width, first.height};
}

Margins Reader::crop_for(const AVFrame& frame) const {
  return frame.width == crop_.width && frame.height == crop_.height ? crop_.margins : Margins{};
}

FrameFormat Reader::format_for(AVFrame& frame) const {
  const auto decoded = static_cast<AVPixelFormat>(frame.format);
  const std::optional<PixelFormat> pixels = stand_in_for(decoded);
  if (!pixels) {
    throw FileError(fmt::format("{}: its pixels are {}, and only integer YUV, RGB and grey can be read",
                                name_, av_get_pix_fmt_name(decoded)));
  }
  AVStream& stream = demuxer_.video();
  // Film with repeat flags is progressive, whatever its container says.
  const bool soft_telecine = decoder_->codec_id == AV_CODEC_ID_MPEG2VIDEO && frame.repeat_pict != 0;
  FrameFormat format =
      format_of(frame, *pixels, soft_telecine ? AV_FIELD_PROGRESSIVE : stream.codecpar->field_order);
  const AVRational aspect = av_guess_sample_aspect_ratio(&demuxer_.format(), &stream, &frame);
  // A container's aspect is for the size that it declares.
  const bool resized = frame.width != stream.codecpar->width || frame.height != stream.codecpar->height;
  const AVRational own = resized && frame.sample_aspect_ratio.num > 0 ? frame.sample_aspect_ratio : aspect;
  if (own.num > 0) format.aspect = {own.num, own.den};
  const Margins crop = crop_for(frame);
  format.width -= crop.left + crop.right;
  format.height -= crop.top + crop.bottom;
  return format;
}

Ratio Reader::choose_rate() const {
  const AVRational mean = demuxer_.video().avg_frame_rate;
  AVRational rate = av_guess_frame_rate(&demuxer_.format(), &demuxer_.video(), nullptr);
  // The mean keeps the clip's length, and the guess is the rounder number.
  if (mean.num > 0 && mean.den > 0 && !(std::abs(av_q2d(rate) / av_q2d(mean) - 1) < 0.005)) rate = mean;
  const auto repeats = std::ranges::count(ahead_, 1, &AVFrame::repeat_pict);
  if (repeats == 2 && av_cmp_q(rate, {30000, 1001}) == 0) return {24000, 1001};
  return rate.num > 0 && rate.den > 0 ? Ratio{rate.num, rate.den} : VideoFormat{}.rate;
}

std::optional<io::FrameHeader> Reader::next() {
  frame_ = ahead_.empty() ? decode() : std::move(ahead_.front());
  if (!ahead_.empty()) ahead_.pop_front();
  if (!frame_) return std::nullopt;
  const double tick = av_q2d(demuxer_.time_base());
  io::FrameHeader frame{format_for(*frame_), last_ ? last_->time + last_->duration : 0,
                        1 / value_of(header_.format.rate)};
  const double duration = tick * static_cast<double>(duration_of(*frame_));
  if (duration > 0 && std::abs(duration - frame.duration) > tick) frame.duration = duration;
  const double time = tick * static_cast<double>(frame_->best_effort_timestamp);
  if (frame_->best_effort_timestamp != AV_NOPTS_VALUE && (!last_ || time > last_->time - 1))
    frame.time = time;

  const FrameFormat& now = frame.format;
  if (last_ && (now.width != last_->format.width || now.height != last_->format.height))
    warn(fmt::format("at {:.2f} s its frames become {}x{}, and are fitted to the first size", frame.time,
                     now.width, now.height));
  keep_captions(frame.time);
  crop_frame(*frame_, crop_for(*frame_));
  last_ = frame;
  return frame;
}

void Reader::keep_captions(double time) {
  const AVFrameSideData* captions = av_frame_get_side_data(frame_.get(), AV_FRAME_DATA_A53_CC);
  const std::scoped_lock lock(captions_mutex_);
  if (captions != nullptr && keeps_captions_)
    captions_.emplace_back(time, std::vector(captions->data, captions->data + captions->size));
}

std::vector<std::uint8_t> Reader::take_captions(double time) {
  const std::scoped_lock lock(captions_mutex_);
  std::vector<std::uint8_t> bytes;
  for (; !captions_.empty() && captions_.front().first < time; captions_.pop_front())
    std::ranges::copy(captions_.front().second, std::back_inserter(bytes));
  return bytes;
}

std::vector<std::string> Reader::drop_extras() {
  std::vector<std::string> extras;
  demuxer_.divert([&] {
    for (const AVStream* stream : demuxer_.other_streams()) extras.push_back(describe(*stream));
    if (demuxer_.format().nb_chapters > 0) extras.emplace_back("chapters");
    return [](AVPacket&) {};
  });
  if (has_captions_) extras.emplace_back("closed captions");
  if (tags_.transfer == AVCOL_TRC_SMPTE2084 || tags_.transfer == AVCOL_TRC_ARIB_STD_B67)
    extras.emplace_back("HDR tags");
  const std::scoped_lock lock(captions_mutex_);
  keeps_captions_ = false;
  return extras;
}

void Reader::warn(std::string_view words, io::Loss loss) const {
  notice_(fmt::format("{}: {}", name_, words), loss);
}

}  // namespace pixkiln::ffmpeg
