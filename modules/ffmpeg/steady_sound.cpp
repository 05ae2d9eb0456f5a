#include "modules/ffmpeg/steady_sound.hpp"

namespace pixkiln::ffmpeg {
namespace {

// Matroska's rounding alone stays below this, so its sound is never resampled for nothing.
constexpr double least_drift = 0.001;
// A sudden error above this is a gap or an overlap, unless the timestamps are that unsteady throughout.
constexpr double least_gap = 0.003;
constexpr double gap_in_jitters = 4;
constexpr double smoothing_seconds = 0.2;
// Drift is made up for in this time, by a change of pitch of at most a twelfth of a semitone.
constexpr double catching_up_seconds = 0.5;
constexpr double greatest_stretch = 0.005;
// Longer silences are left to the timestamps, since their packets would lie far from their pictures.
constexpr double longest_first_silence = 5;
constexpr double longest_silence = 600;

double length_of(const AVFrame& frame) {
  return seconds(frame.nb_samples, {1, frame.sample_rate});
}

void check_resampling(int status) {
  check(status, "the sound", "be resampled");
}

}  // namespace

SteadySound::SteadySound(const SoundFormat& output, int frame_size, const Limits& limits, FrameSink sink)
    : output_(output),
      sample_{1, output.rate},
      frame_size_(frame_size),
      limits_(limits),
      sink_(std::move(sink)),
      waiting_(own(av_audio_fifo_alloc(output.samples, output.channels, frame_size))) {}

Owned<AVFrame> SteadySound::new_frame(int samples) const {
  Owned<AVFrame> frame = own(av_frame_alloc());
  frame->format = output_.samples;
  frame->sample_rate = output_.rate;
  frame->ch_layout = output_.layout();
  frame->nb_samples = std::max(samples, 1);
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
  return frame;
}

void SteadySound::restart_resampler() {
  AVChannelLayout from = input_.layout();
  AVChannelLayout to = output_.layout();
  SwrContext* resampler = nullptr;
  check_resampling(swr_alloc_set_opts2(&resampler, &to, output_.samples, output_.rate, &from, input_.samples,
                                       input_.rate, 0, nullptr));
  resampler_.reset(resampler);
  // A mix to fewer channels must not clip.
  check_resampling(av_opt_set_double(resampler, "rematrix_maxval", 1, 0));
  check_resampling(swr_init(resampler));
  stretches_ = false;
  drift_ = 0;
}

void SteadySound::drain_resampler() {
  if (resampler_) resample(nullptr);
  resampler_.reset();
}

void SteadySound::resample(const AVFrame* frame) {
  const int count = frame != nullptr ? frame->nb_samples : 0;
  const int room = swr_get_out_samples(resampler_.get(), count);
  check_resampling(room);
  const Owned<AVFrame> result = new_frame(room);
  const int made =
      swr_convert(resampler_.get(), result->extended_data, room,
                  frame != nullptr ? const_cast<const std::uint8_t**>(frame->extended_data) : nullptr, count);
  check_resampling(made);
  append(*result, made);
}

double SteadySound::error_of(double time) const {
  return time - seconds(position_.value_or(0) + swr_get_delay(resampler_.get(), output_.rate), sample_);
}

double SteadySound::allowed_error() const {
  return std::max(least_gap + gap_in_jitters * jitter_, limits_.slack);
}

void SteadySound::add(const AVFrame& frame, std::optional<double> time) {
  if (const Owned<AVFrame> suspect = std::move(suspect_)) {
    const bool is_stray = time && std::abs(error_of(*time - length_of(*suspect))) <= allowed_error();
    place(*suspect, is_stray ? std::nullopt : std::optional(suspect_time_));
  } else if (time && resampler_ && std::abs(error_of(*time)) > allowed_error()) {
    suspect_ = own(av_frame_clone(&frame));
    suspect_time_ = *time;
    return;
  }
  place(frame, time);
}

void SteadySound::place(const AVFrame& frame, std::optional<double> time) {
  if (time >= limits_.end) return;
  const SoundFormat format = sound_format_of(frame);
  const bool goes_on = resampler_ && format == input_ && (!time || follow(error_of(*time), length_of(frame)));
  if (!goes_on) {
    drain_resampler();
    input_ = format;
    restart_resampler();
    if (time || !position_) jump_to(ticks(time.value_or(0), sample_));
  }
  resample(&frame);
}

bool SteadySound::follow(double error, double duration) {
  const double weight = std::min(duration / smoothing_seconds, 1.0);
  const double allowed = allowed_error();
  jitter_ += weight * (std::min(std::abs(error - last_error_), allowed) - jitter_);
  last_error_ = std::abs(error) > allowed ? 0 : error;
  if (std::abs(error) > allowed) return false;
  drift_ += weight * (error - drift_);
  stretches_ = stretches_ || std::abs(drift_) > std::max(least_drift, limits_.slack / 2);
  if (!stretches_) return true;
  const double stretch = std::clamp(drift_ / catching_up_seconds, -greatest_stretch, greatest_stretch);
  check_resampling(
      swr_set_compensation(resampler_.get(), static_cast<int>(ticks(stretch, sample_)), output_.rate));
  return true;
}

void SteadySound::jump_to(std::int64_t position) {
  if (!position_) {
    const std::int64_t start = std::max<std::int64_t>(ticks(limits_.start, sample_), 0);
    const bool is_late = position - start > ticks(longest_first_silence, sample_);
    written_ = is_late ? position : std::clamp<std::int64_t>(position, 0, start);
  } else if (position - written_ > ticks(longest_silence, sample_)) {
    add_silence(frame_size_ - av_audio_fifo_size(waiting_.get()));
    written_ = position;
  }
  add_silence(position - written_);
  position_ = position;
}

void SteadySound::add_silence(std::int64_t count) {
  position_ = written_;
  const Owned<AVFrame> silence = new_frame(frame_size_);
  av_samples_set_silence(silence->extended_data, 0, frame_size_, output_.channels, output_.samples);
  for (; count > 0; count -= frame_size_)
    append(*silence, static_cast<int>(std::min<std::int64_t>(count, frame_size_)));
}

void SteadySound::append(const AVFrame& samples, int count) {
  const std::int64_t position = position_.value_or(0);
  position_ = position + count;
  const std::int64_t first = std::max<std::int64_t>(written_ - position, 0);
  const std::int64_t last = std::min<std::int64_t>(count, ticks(limits_.end, sample_) - position);
  if (first >= last) return;
  const bool planar = av_sample_fmt_is_planar(output_.samples) != 0;
  const int sample_bytes = av_get_bytes_per_sample(output_.samples) * (planar ? 1 : output_.channels);
  std::vector<void*> planes;
  for (std::uint8_t* plane : std::span(samples.extended_data, planar ? output_.channels : 1))
    planes.push_back(plane + first * sample_bytes);
  if (av_audio_fifo_write(waiting_.get(), planes.data(), static_cast<int>(last - first)) < 0)
    throw std::bad_alloc();
  written_ += last - first;
  give_frames(frame_size_);
}

void SteadySound::give_frames(int least) {
  for (int count = 0; (count = av_audio_fifo_size(waiting_.get())) >= least;) {
    const Owned<AVFrame> frame = new_frame(std::min(count, frame_size_));
    av_audio_fifo_read(waiting_.get(), reinterpret_cast<void**>(frame->extended_data), frame->nb_samples);
    frame->pts = written_ - count;
    sink_(*frame);
  }
}

void SteadySound::finish() {
  if (suspect_) place(*suspect_, suspect_time_);
  drain_resampler();
  give_frames(1);
}

}  // namespace pixkiln::ffmpeg
