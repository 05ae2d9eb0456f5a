#include "modules/ffmpeg/reader.hpp"

#include <cmath>
#include <utility>

namespace pixkiln::ffmpeg {
namespace {

// Where packets have no time of showing, as in AVI, a frame comes out a little later than its packet says.
// The job asks for more than this before the first frame that it needs.
constexpr double late_start = 0.25;

// Decoders log errors for sound streams too, so only these words count.
bool tells_of_patching(std::string_view message) {
  return std::ranges::any_of(
      std::array{"concealing ", "CRC mismatch", "error while decoding MB", "overread ", "error count",
                 "error dc", "bytestream end mismatching"},
      [&](std::string_view words) { return message.find(words) != std::string_view::npos; });
}

}  // namespace

Reader::Reader(io::ContainerInput input, io::Notice notice)
    : input_(std::move(input)),
      name_(input_.source.name()),
      notice_(std::move(notice)),
      listener_([this](int, std::string_view message) {
        if (tells_of_patching(message)) decoder_patched_ = true;
      }) {
  open_demuxer();
  const bool is_file = input_.source.size().has_value();
  if (is_file && input_.reading.tracks && Survey::is_needed(*demuxer_)) {
    survey_ = std::make_unique<Survey>(input_);
    open_demuxer();
  }
  // An index may be wrong, and a stream without whole key frames needs some time to build up its picture.
  for (const double earlier : {0.0, 20.0, io::endless}) {
    if (start_decoding(earlier) || !is_file) break;
    open_demuxer();
  }
  if (ahead_.empty()) throw FileError(fmt::format("{}: no frame of its video can be decoded", name_));
  describe_video();
}

void Reader::open_demuxer() {
  demuxer_ = std::make_unique<Demuxer>(input_, notice_);
}

bool Reader::start_decoding(double earlier) {
  const double from = demuxer_->start_time() + input_.reading.from;
  // Streams that are in no header get their numbers in the order in which they are met.
  const bool by_index =
      earlier == 0 && (!survey_ || survey_->streams().size() == demuxer_->format().nb_streams);
  const bool skipped = input_.reading.from > 0 && demuxer_->skip_to(from - earlier, from, by_index);
  open_decoder();
  ahead_.clear();
  past_key_frame_ = past_end_ = last_packet_is_partial_ = false;
  last_packet_.reset();
  // After a seek, the frames that precede the key frame in time may lack what they refer to.
  fed_ = skipped;
  while (ahead_.size() < 4) {
    Owned<AVFrame> frame = decode();
    if (!frame) break;
    if (ahead_.empty()) tags_ = passed_tags(demuxer_->video(), *frame);
    if (input_.reading.from > 0 && time_of(*frame).value_or(io::endless) <= from) ahead_.clear();
    ahead_.push_back(std::move(frame));
  }
  return !skipped || (!ahead_.empty() && time_of(*ahead_.front()).value_or(io::endless) <= from + late_start);
}

void Reader::describe_video() {
  const AVStream& stream = demuxer_->video();
  AVFrame& first = *ahead_.front();
  choose_crop(first);
  peak_nits_ = tags_.peak_nits();
  header_.format = {format_for(first), choose_rate()};
  header_.time_base = {stream.time_base.num, stream.time_base.den};
  header_.start_time = demuxer_->start_time();
  if (!read_orientation(stream, first, header_.format))
    warn("it is to be shown at a slant, and is turned to the nearest right angle");
  const double length = stream.duration > 0 ? seconds(stream.duration, stream.time_base)
                                            : seconds(demuxer_->format().duration, microsecond);
  header_.expected_frames = std::llround(std::max(length, 0.0) * value_of(header_.format.rate));
  has_captions_ = av_frame_get_side_data(&first, AV_FRAME_DATA_A53_CC) != nullptr;

  const AVPixFmtDescriptor& pixels = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(first.format));
  if ((pixels.flags & AV_PIX_FMT_FLAG_ALPHA) != 0 && (pixels.flags & AV_PIX_FMT_FLAG_PAL) == 0)
    warn("its alpha channel is left out", io::Loss::some);
  if (av_frame_get_side_data(&first, AV_FRAME_DATA_DYNAMIC_HDR_PLUS) != nullptr ||
      !find_side_data(stream, AV_PKT_DATA_DOVI_CONF).empty()) {
    // A viewer of SDR has no use for it, unless the picture is no HDR that can be mapped without it.
    const bool is_mapped = input_.to_sdr && is_hdr(header_.format.frame);
    warn("its HDR10+ or Dolby Vision data, which changes from scene to scene, is left out",
         is_mapped ? io::Loss::unseen : io::Loss::some);
  }
}

void Reader::open_decoder() {
  const AVStream& stream = demuxer_->video();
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
      demuxer_->check_size(frame->width, frame->height);
      past_key_frame_ = past_key_frame_ || is_key_frame(*frame);
      past_end_ = past_end_ || time_of(*frame) > demuxer_->start_time() + input_.reading.until;
      if (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0)
        note_damage("parts of a frame are missing");
      if (is_partial(*frame)) continue;
      return frame;
    }
    if (status == AVERROR(EAGAIN)) status = feed_decoder();
    if (status == AVERROR_EOF) {
      if (std::exchange(last_packet_is_partial_, false))
        warn("the recording was stopped inside its last frame, which is left out");
      return nullptr;
    }
    if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    if (status < 0) note_damage("a frame cannot be decoded");
  }
}

int Reader::feed_decoder() {
  Owned<AVPacket> packet = demuxer_->next();
  // A decoder would take an empty packet for an error, or for the end.
  for (; packet && packet->size == 0; packet = demuxer_->next()) {
    // These two codecs repeat a frame in this way.
    const bool is_repeat = decoder_->codec_id == AV_CODEC_ID_THEORA || decoder_->codec_id == AV_CODEC_ID_VP8;
    if (!is_repeat && !std::exchange(warned_of_empty_packets_, true))
      warn("some of its video packets are empty, and are taken for dropped frames");
  }
  if (packet && !std::exchange(fed_, true)) past_key_frame_ = (packet->flags & AV_PKT_FLAG_KEY) != 0;
  if (packet && demuxer_->ends_recording()) {
    last_packet_ = packet->pts;
    if (decoder_->codec_id == AV_CODEC_ID_HEVC && demuxer_->seems_stopped_inside_frame())
      note_damage("its last frame is incomplete");
  }
  return avcodec_send_packet(decoder_.get(), packet.get());
}

void Reader::note_damage(std::string_view cause) {
  if (!past_key_frame_ || past_end_) return;
  if (!last_packet_) return demuxer_->report_damage(cause);
  last_packet_is_partial_ = true;
}

bool Reader::is_partial(const AVFrame& frame) const {
  // The last packet may be a second field, whose frame has the time of the first.
  return last_packet_is_partial_ && (frame.pts == last_packet_ || frame.decode_error_flags != 0);
}

std::optional<double> Reader::time_of(const AVFrame& frame) const {
  if (frame.best_effort_timestamp == AV_NOPTS_VALUE) return std::nullopt;
  return seconds(frame.best_effort_timestamp, demuxer_->time_base());
}

void Reader::choose_crop(AVFrame& first) {
  const Margins wanted = container_crop(demuxer_->video());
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
  AVStream& stream = demuxer_->video();
  // Film with repeat flags is progressive, whatever its container says.
  const bool soft_telecine = decoder_->codec_id == AV_CODEC_ID_MPEG2VIDEO && frame.repeat_pict != 0;
  FrameFormat format =
      format_of(frame, *pixels, soft_telecine ? AV_FIELD_PROGRESSIVE : stream.codecpar->field_order);
  const AVRational aspect = av_guess_sample_aspect_ratio(&demuxer_->format(), &stream, &frame);
  // A container's aspect is for the size that it declares.
  const bool resized = frame.width != stream.codecpar->width || frame.height != stream.codecpar->height;
  const AVRational own = resized && frame.sample_aspect_ratio.num > 0 ? frame.sample_aspect_ratio : aspect;
  if (own.num > 0) format.aspect = {own.num, own.den};
  format.peak_nits = peak_nits_;
  const Margins crop = crop_for(frame);
  format.width -= crop.left + crop.right;
  format.height -= crop.top + crop.bottom;
  return format;
}

Ratio Reader::choose_rate() const {
  const AVRational mean = demuxer_->video().avg_frame_rate;
  AVRational rate = av_guess_frame_rate(&demuxer_->format(), &demuxer_->video(), nullptr);
  // The mean keeps the clip's length, and the guess is the rounder number.
  // For DV, FFmpeg 6.1 and later give the 60,000 ticks of a second as the mean.
  constexpr double highest_rate = 10000;
  const bool has_mean = mean.num > 0 && mean.den > 0 && av_q2d(mean) < highest_rate;
  if (has_mean && !(std::abs(av_q2d(rate) / av_q2d(mean) - 1) < 0.005)) rate = mean;
  // A broadcast's or disc's mean is only that of its first frames, and soft telecine puts it anywhere.
  constexpr AVRational ntsc{30000, 1001};
  const bool is_coded_as_ntsc = av_cmp_q(decoder_->framerate, ntsc) == 0;
  if (is_coded_as_ntsc && decoder_->codec_id == AV_CODEC_ID_MPEG2VIDEO && clock_may_jump(demuxer_->format()))
    rate = ntsc;
  const auto repeats = std::ranges::count(ahead_, 1, &AVFrame::repeat_pict);
  if (repeats == 2 && (is_coded_as_ntsc || av_cmp_q(rate, ntsc) == 0)) return {24000, 1001};
  return rate.num > 0 && rate.den > 0 ? Ratio{rate.num, rate.den} : VideoFormat{}.rate;
}

std::optional<io::FrameHeader> Reader::next() {
  frame_ = ahead_.empty() ? decode() : std::move(ahead_.front());
  if (!ahead_.empty()) ahead_.pop_front();
  if (!frame_) return std::nullopt;
  const double tick = av_q2d(demuxer_->time_base());
  if (const float peak = passed_tags(demuxer_->video(), *frame_).peak_nits(); peak > 0) peak_nits_ = peak;
  io::FrameHeader frame{format_for(*frame_), last_ ? last_->time + last_->duration : 0,
                        1 / value_of(header_.format.rate), frame_->repeat_pict == 1};
  const double duration = tick * static_cast<double>(duration_of(*frame_));
  if (duration > 0 && std::abs(duration - frame.duration) > tick) frame.duration = duration;
  if (const std::optional<double> time = time_of(*frame_); time && (!last_ || *time > last_->time - 1))
    frame.time = *time;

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

std::vector<const AVStream*> Reader::other_streams() const {
  std::vector<const AVStream*> streams;
  for (const AVStream* stream : survey_ ? survey_->streams() : streams_of(demuxer_->format())) {
    // QuickTime's tracks of chapters and of the timecode, which arrive as chapters and metadata too.
    const bool repeats =
        stream->codecpar->codec_type == AVMEDIA_TYPE_DATA &&
        (stream->discard == AVDISCARD_ALL || stream->codecpar->codec_tag == MKTAG('t', 'm', 'c', 'd'));
    // One that only comes after the end that is wanted keeps its number among the tracks.
    const bool is_empty =
        survey_ && input_.reading.until == io::endless && !survey_->facts_of(stream->index).has_packets;
    if (stream->index != demuxer_->video().index && !repeats && !is_empty) streams.push_back(stream);
  }
  return streams;
}

bool Reader::would_be_missed(const AVStream& stream) const {
  const AVMediaType kind = stream.codecpar->codec_type;
  if (kind == AVMEDIA_TYPE_AUDIO) return !input_.without_sound;
  if (kind == AVMEDIA_TYPE_SUBTITLE) return !input_.without_subtitles;
  return kind == AVMEDIA_TYPE_VIDEO || kind == AVMEDIA_TYPE_ATTACHMENT;
}

std::vector<std::string> Reader::drop_extras() {
  std::vector<std::string> extras;
  demuxer_->divert([&] {
    for (const AVStream* stream : other_streams()) {
      if (would_be_missed(*stream)) extras.push_back(describe(*stream));
    }
    if (demuxer_->format().nb_chapters > 0) extras.emplace_back("chapters");
    return [](AVPacket&) {};
  });
  if (has_captions_) extras.emplace_back("closed captions");
  const std::scoped_lock lock(captions_mutex_);
  keeps_captions_ = false;
  return extras;
}

void Reader::warn(std::string_view words, io::Loss loss) const {
  notice_(fmt::format("{}: {}", name_, words), loss);
}

}  // namespace pixkiln::ffmpeg
