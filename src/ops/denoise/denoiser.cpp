#include "ops/denoise/denoiser.hpp"

#include <bit>

#include "base/frame_layout.hpp"
#include "ops/denoise/means.hpp"

namespace pixkiln::denoising {
namespace {

Plane plane_of(const Frame& frame, std::size_t index) {
  const FrameLayout& layout = layout_of(frame.format().pixels);
  const auto shift = [&](unsigned subsampling) { return index == 0 ? 0 : std::countr_zero(subsampling); };
  return {frame.planes()[index], layout.depth, {shift(layout.across), shift(layout.down)}};
}

double median_of(const std::deque<double>& values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return sorted[(sorted.size() - 1) / 2];
}

// Texture looks like noise within a frame, but stays from frame to frame. Coarse grain hides within a frame,
// but changes. So the two measures bound each other.
double likeliest_noise(const Noise& noise) {
  // An encoder repeats some of the noise in the next frame.
  constexpr double least_changing_share = 0.5;
  constexpr double most_hidden = 2.5;
  const double in_time = noise.in_time;
  return in_time > noise.in_space ? std::min(in_time, most_hidden * noise.in_space)
                                  : std::min(noise.in_space, in_time / least_changing_share);
}

}  // namespace

void Denoiser::push(frames::StagedFrame frame, frames::StagedFrames& ready) {
  const PixelFormat pixels = frame.frame.format().pixels;
  const bool is_rgb = layout_of(pixels).family == ColourFamily::rgb;
  const Frame planar =
      is_rgb ? convert(frame.frame, {.pixels = PixelFormat::yuv444p16, .range = ColourRange::full})
             : convert(frame.frame, planar_twin(pixels));
  if (current_ && !frames::have_same_planes(current_->planar, planar)) flush(ready);
  Held next{std::move(frame), planar, pyramid_of(plane_of(planar, 0))};
  if (current_) release(*current_, &next, ready);
  current_ = std::move(next);
}

void Denoiser::flush(frames::StagedFrames& ready) {
  if (current_) release(*current_, nullptr, ready);
  current_.reset();
}

// Whether most of the next frame differs by more than noise and imperfect motion explain.
bool Denoiser::is_cut(const Noise& luma) const {
  constexpr double noise_factor = 1.4;
  constexpr double misfit = 3 << (working_bits - 8);
  const double noise = history_[0].empty() ? likeliest_noise(luma) : median_of(history_[0]);
  return luma.usual_in_time > noise_factor * noise + misfit;
}

// The median of the last few, so that the strength does not flicker with the encoder's kinds of frame.
double Denoiser::steady_noise(std::size_t plane, const Noise& noise, bool has_next) {
  constexpr std::size_t remembered = 5;
  std::deque<double>& history = history_.at(plane);
  // The last frame of a shot tells less than those before it, and so does one that the next repeats.
  if (has_next && noise.usual_in_time > 0) history.push_back(likeliest_noise(noise));
  if (history.size() > remembered) history.pop_front();
  if (!history.empty()) return median_of(history);
  // A picture that never changes has no noise.
  return has_next || previous_ ? 0 : noise.in_space;
}

void Denoiser::release(Held& current, const Held* next, frames::StagedFrames& ready) {
  const Frame& frame = current.planar;
  std::vector<Likenesses> planes{{current.pyramid[0]}};
  while (planes.size() < frame.planes().size())
    planes.push_back({working_plane(plane_of(frame, planes.size()))});
  const auto add_neighbour = [&](const Held& other, std::optional<Image> Likenesses::*side) {
    const Image motion = find_motion(current.pyramid, other.pyramid);
    for (std::size_t i = 0; i < planes.size(); ++i)
      planes[i].*side = working_plane(plane_of(other.planar, i), motion);
  };
  if (next != nullptr) add_neighbour(*next, &Likenesses::next);

  const std::vector<Noise> noises = measure_noise(planes, has_full_range(frame.format()));
  if (previous_) add_neighbour(*previous_, &Likenesses::previous);
  if (!previous_) history_ = {};
  const bool goes_on = next != nullptr && !is_cut(noises[0]);
  std::vector<Image> results;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    if (!goes_on) planes[i].next.reset();
    const double noise = steady_noise(i, noises[i], goes_on);
    results.push_back(denoise_plane(plane_of(frame, i), planes[i], noise, strength_, i > 0));
  }
  current.planar = Frame(frame.format(), std::move(results));
  const PixelFormat pixels = current.staged.frame.format().pixels;
  current.staged.frame =
      layout_of(pixels).family == ColourFamily::rgb
          ? convert(current.planar, {.pixels = pixels, .range = current.staged.frame.format().range})
          : current.planar;
  ready.push_back(current.staged);
  previous_ = goes_on ? std::optional(current) : std::nullopt;
}

}  // namespace pixkiln::denoising
