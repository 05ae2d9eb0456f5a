#include "modules/ffmpeg/encoder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

namespace pixkiln::ffmpeg {
namespace {

const AVCodec& choose_encoder(const std::string& wanted, const AVOutputFormat& container) {
  const std::string name = wanted.empty() ? avcodec_get_name(container.video_codec) : wanted;
  const AVCodec* codec = find_encoder(name, AVMEDIA_TYPE_VIDEO);
  if (codec == nullptr)
    throw ArgumentError(fmt::format("there is no video encoder '{}'; `ffmpeg -encoders` lists them", name));
  if (avformat_query_codec(&container, codec->id, FF_COMPLIANCE_NORMAL) == 0 &&
      std::string_view(container.name) != "matroska")
    throw ArgumentError(
        fmt::format("{} cannot hold {}; write .mkv, or choose another codec", container.name, name));
  return *codec;
}

// FFmpeg only logs what an encoder's own parser refuses in a list such as x264-params, and goes on.
bool tells_of_refused_option(std::string_view message) {
  return std::ranges::any_of(std::array{"Error parsing option", "Unknown option", "Invalid value for"},
                             [&](std::string_view words) { return message.starts_with(words); });
}

// x265 prints by itself, and takes HDR metadata only as text.
std::string x265_parameters(const PassedTags& tags) {
  std::string text = "log-level=error";
  if (tags.display && tags.display->has_primaries != 0 && tags.display->has_luminance != 0) {
    const auto point = [](const AVRational* xy) {
      return fmt::format("({},{})", std::lround(av_q2d(xy[0]) * 50000), std::lround(av_q2d(xy[1]) * 50000));
    };
    const AVMasteringDisplayMetadata& display = *tags.display;
    text += fmt::format(":master-display=G{}B{}R{}WP{}L({},{})", point(display.display_primaries[1]),
                        point(display.display_primaries[2]), point(display.display_primaries[0]),
                        point(display.white_point), std::llround(av_q2d(display.max_luminance) * 10000),
                        std::llround(av_q2d(display.min_luminance) * 10000));
  }
  if (tags.light) text += fmt::format(":max-cll={},{}", tags.light->MaxCLL, tags.light->MaxFALL);
  return text;
}

}  // namespace

Encoder::Encoder(std::string output_name, const AVOutputFormat& container, const VideoOptions& options)
    : name_(std::move(output_name)),
      codec_(choose_encoder(options.codec, container)),
      options_(options.codec_options),
      listener_([this](int, std::string_view message) {
        if (refused_option_.empty() && tells_of_refused_option(message)) refused_option_ = message;
      }),
      context_(own(avcodec_alloc_context3(&codec_))) {
  if ((container.flags & AVFMT_GLOBALHEADER) != 0) context_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  const Owned<AVCodecContext> trial = own(avcodec_alloc_context3(&codec_));
  for (const auto& [key, value] : options_) {
    const int status = av_opt_set(trial.get(), key.c_str(), value.c_str(), AV_OPT_SEARCH_CHILDREN);
    if (status == AVERROR_OPTION_NOT_FOUND || key == "pixel_format" || key == "video_size")
      throw ArgumentError(
          fmt::format("{0} has no option '{1}'; `ffmpeg -h encoder={0}` lists them", codec_.name, key));
    if (status < 0)
      throw ArgumentError(fmt::format("{} cannot take {}={}: {}", codec_.name, key, value, cause_of(status)));
  }
  const std::optional<PixelFormat> wanted = options.picture.output.pixels;
  if (!wanted || layout_for(*wanted)) return;
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < frame_layouts.size(); ++i) {
    if (takes(static_cast<PixelFormat>(i))) names.push_back(frame_layouts.at(i).name);
  }
  throw ArgumentError(fmt::format("{} does not take {}; choose one of {}", codec_.name,
                                  layout_of(*wanted).name, fmt::join(names, ", ")));
}

bool Encoder::takes(PixelFormat format) const {
  return takes(to_ffmpeg(format));
}

bool Encoder::takes(AVPixelFormat format) const {
  const AVPixelFormat* each = pixel_formats_of(codec_);
  while (each != nullptr && *each != AV_PIX_FMT_NONE && *each != format) ++each;
  return each == nullptr || *each != AV_PIX_FMT_NONE;
}

std::optional<PixelFormat> Encoder::layout_for(PixelFormat samples) const {
  if (takes(samples)) return samples;
  for (std::size_t i = 0; i < frame_layouts.size(); ++i) {
    const auto format = static_cast<PixelFormat>(i);
    if (planar_twin(format) == planar_twin(samples) && takes(format)) return format;
  }
  return std::nullopt;
}

PixelFormat Encoder::nearest_format(const FrameFormat& frames) const {
  const bool for_players = codec_.id == AV_CODEC_ID_H264 || codec_.id == AV_CODEC_ID_HEVC;
  PixelFormat ideal = planar_twin(frames.pixels);
  // Few players show RGB or what 4:1:1 would become in these, and they cannot crop within a chroma sample.
  if (for_players && layout_of(ideal).family == ColourFamily::rgb && takes(PixelFormat::yuv420p))
    ideal = find_planar(ColourFamily::yuv, layout_of(ideal).depth, 2, 2).value_or(ideal);
  if (for_players && layout_of(ideal).across == 4) ideal = PixelFormat::yuv420p;
  const FrameLayout& layout = layout_of(ideal);
  const int rows = layout.down * (is_interlaced(frames) ? 2 : 1);
  if (for_players && (frames.width % layout.across != 0 || frames.height % rows != 0))
    ideal = full_chroma(ideal);
  if (const auto same = layout_for(ideal)) return *same;

  std::vector<AVPixelFormat> offered;
  for (std::size_t i = 0; i < frame_layouts.size(); ++i) {
    if (takes(static_cast<PixelFormat>(i))) offered.push_back(to_ffmpeg(static_cast<PixelFormat>(i)));
  }
  offered.push_back(AV_PIX_FMT_NONE);
  const auto best =
      same_bytes_as(avcodec_find_best_pix_fmt_of_list(offered.data(), to_ffmpeg(ideal), 0, nullptr));
  if (!best) throw ArgumentError(fmt::format("{} takes none of pixkiln's pixel formats", codec_.name));
  return *best;
}

void Encoder::open(const VideoFormat& format, const PassedTags& tags) {
  describe_frames(format.frame, *context_);
  // Our alpha is opaque, and not worth a plane.
  if (context_->pix_fmt == AV_PIX_FMT_BGRA && takes(AV_PIX_FMT_BGR0)) context_->pix_fmt = AV_PIX_FMT_BGR0;
  // MPEG-4 has 16 bits for it.
  context_->framerate = av_d2q(value_of(format.rate), codec_.id == AV_CODEC_ID_MPEG4 ? 65535 : 1 << 20);
  context_->time_base = av_inv_q(context_->framerate);
  context_->thread_count = 0;
  if (std::string_view(codec_.name) == "libx265")
    options_["x265-params"] =
        x265_parameters(tags) + (options_.contains("x265-params") ? ":" + options_["x265-params"] : "");
  const std::string action = fmt::format("encode {}x{} {} with {}", format.frame.width, format.frame.height,
                                         layout_of(format.frame.pixels).name, codec_.name);
  // The user's flags add to ours.
  const int flags = context_->flags;
  for (const auto& [key, value] : options_)
    check(av_opt_set(context_.get(), key.c_str(), value.c_str(), AV_OPT_SEARCH_CHILDREN), name_, action);
  context_->flags |= flags & AV_CODEC_FLAG_GLOBAL_HEADER;
  context_->opaque = &listener_;
  const int status = avcodec_open2(context_.get(), &codec_, nullptr);
  if (!refused_option_.empty())
    throw ArgumentError(fmt::format("{} does not take one of its options: {}", codec_.name, refused_option_));
  check(status, name_, action);
}

void Encoder::try_own_options() {
  if (std::ranges::none_of(options_, [](const auto& option) { return option.first.ends_with("-params"); }))
    return;
  // Small, and still large enough for every encoder.
  constexpr int side = 128;
  FrameFormat frames{PixelFormat::yuv420p, side, side};
  frames.pixels = nearest_format(frames);
  try {
    open({frames}, {});
  } catch (const FileError&) {
    // The options may yet suit the real frames.
    return;
  }
}

bool Encoder::carries_captions() const {
  return av_opt_find(context_.get(), "a53cc", nullptr, 0, AV_OPT_SEARCH_CHILDREN) != nullptr;
}

void Encoder::encode(std::span<const PixelView> planes, Ticks ticks, std::span<const std::uint8_t> captions,
                     const PacketSink& sink) {
  const Owned<AVFrame> frame = own(av_frame_alloc());
  frame->format = context_->pix_fmt;
  frame->width = context_->width;
  frame->height = context_->height;
  check(av_frame_get_buffer(frame.get(), 0), name_, "make room for a frame");
  for (int i = 0; i < std::ssize(planes); ++i) {
    av_image_copy_plane(frame->data[i], frame->linesize[i], planes[i].row(0),
                        static_cast<int>(planes[i].stride),
                        av_image_get_linesize(context_->pix_fmt, frame->width, i), planes[i].shape.height);
  }
  frame->pts = oldest_ + std::ssize(ticks_);
  frame->quality = context_->global_quality;
  frame->sample_aspect_ratio = context_->sample_aspect_ratio;
  set_field_order(*frame, field_order_for(context_->field_order));
  frame->color_range = context_->color_range;
  frame->colorspace = context_->colorspace;
  frame->color_primaries = context_->color_primaries;
  frame->color_trc = context_->color_trc;
  frame->chroma_location = context_->chroma_sample_location;
  if (!captions.empty())
    std::ranges::copy(
        captions,
        allocated(av_frame_new_side_data(frame.get(), AV_FRAME_DATA_A53_CC, captions.size()))->data);
  ticks_.push_back(ticks);
  send(frame.get(), sink);
}

void Encoder::send(const AVFrame* frame, const PacketSink& sink) {
  const std::string action =
      fmt::format("encode frame {} with {}", oldest_ + std::ssize(ticks_), codec_.name);
  check(avcodec_send_frame(context_.get(), frame), name_, action);
  const Owned<AVPacket> packet = own(av_packet_alloc());
  for (;;) {
    const int status = avcodec_receive_packet(context_.get(), packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    check(status, name_, action);
    if (packet->size == 0) continue;
    const std::int64_t decoded = packet->dts != AV_NOPTS_VALUE ? packet->dts : packet->pts;
    packet->duration = ticks_of(packet->pts).duration;
    packet->pts = ticks_of(packet->pts).time;
    packet->dts = ticks_of(decoded).time;
    for (; oldest_ < decoded && ticks_.size() > 1; ++oldest_) ticks_.pop_front();
    sink(*packet);
  }
}

// Before the first frame, where decoding starts if frames are reordered, time runs on at its pace.
Ticks Encoder::ticks_of(std::int64_t number) const {
  const std::int64_t index = std::clamp<std::int64_t>(number - oldest_, 0, std::ssize(ticks_) - 1);
  const Ticks& nearest = ticks_.at(index);
  return {nearest.time + (number - oldest_ - index) * nearest.duration, nearest.duration};
}

}  // namespace pixkiln::ffmpeg
