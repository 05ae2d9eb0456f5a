#include "tests/reference/video_pictures.hpp"

#include <algorithm>
#include <cmath>

namespace pixkiln::reference {
namespace {

double pq_nits(double signal) {
  const double root = std::pow(signal, 1 / 78.84375);
  return 10000 *
         std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

Colour displayed_nits(Colour signal, ColourTransfer transfer) {
  for (double& e : signal) {
    e = std::clamp(e, 0.0, 1.0);
    const double scene = e <= 0.5 ? e * e / 3 : (std::exp((e - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    e = transfer == ColourTransfer::pq ? pq_nits(e) : scene;
  }
  if (transfer == ColourTransfer::pq) return signal;
  const double gain = 1000 * std::pow(0.2627 * signal[0] + 0.678 * signal[1] + 0.0593 * signal[2], 0.2);
  return {gain * signal[0], gain * signal[1], gain * signal[2]};
}

double bt2390_curve(double nits, double peak_nits) {
  if (peak_nits <= 203) return std::min(nits, 203.0);
  const double e = std::min(pq_signal(nits) / pq_signal(peak_nits), 1.0);
  const double most = pq_signal(203) / pq_signal(peak_nits);
  const double knee = 1.5 * most - 0.5;
  if (e < knee) return nits;
  const double t = (e - knee) / (1 - knee);
  return pq_nits(pq_signal(peak_nits) *
                 ((2 * t * t * t - 3 * t * t + 1) * knee + (t * t * t - 2 * t * t + t) * (1 - knee) +
                  (3 * t * t - 2 * t * t * t) * most));
}

double repeating_edges(const PixelView& plane, int x, int y) {
  return sample(plane, std::clamp(x, 0, plane.shape.width - 1), std::clamp(y, 0, plane.shape.height - 1));
}

// What the first or the second pixel along an axis adds to a chroma sample. `side` is -1, 0 or 1.
double chroma_step(int side, int pixel, double before, double own, double after) {
  if (side == 0) return (pixel == 0 ? before - after : after - before) / 8;
  if (side < 0) return pixel == 0 ? 0 : (after - own) / 2;
  return pixel == 0 ? (before - own) / 2 : 0;
}

}  // namespace

double pq_signal(double nits) {
  const double power = std::pow(nits / 10000, 0.1593017578125);
  return std::pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
}

Colour tone_map(Colour signal, ColourTransfer transfer, double peak_nits) {
  const auto [r, g, b] = displayed_nits(signal, transfer);
  Colour rgb{1.660491 * r - 0.587641 * g - 0.072850 * b, -0.124550 * r + 1.132900 * g - 0.008349 * b,
             -0.018151 * r - 0.100579 * g + 1.118730 * b};
  const auto [least, most] = std::ranges::minmax(rgb);
  if (most <= 0) return {};
  const double saturation = (most - least) / most;
  const double shoulder = 0.02 * std::clamp(peak_nits / 203 - 1, 0.0, 1.0);
  const double excess = saturation - (1 - shoulder);
  const double kept = excess > 0 ? (1 - shoulder + shoulder * excess / (shoulder + excess)) / saturation : 1;
  const double gain = bt2390_curve(most, peak_nits) / most / 203;
  for (double& c : rgb) c = std::pow(std::max(most - (most - c) * kept, 0.0) * gain, 1 / 2.4);
  return rgb;
}

std::vector<HostImage> tone_map_420(const std::vector<HostImage>& planes, const FrameFormat& format,
                                    int depth) {
  const auto siting = static_cast<int>(format.siting);
  const int across = siting % 2 - 1;
  const int down = std::array{0, -1, 1}.at(siting / 2);
  const auto pixel = [&](int x, int y) {
    const auto chroma = [&](const HostImage& plane) {
      const auto at = [&](int dx, int dy) { return repeating_edges(plane.view(), x / 2 + dx, y / 2 + dy); };
      return (at(0, 0) + chroma_step(across, x % 2, at(-1, 0), at(0, 0), at(1, 0)) +
              chroma_step(down, y % 2, at(0, -1), at(0, 0), at(0, 1)) - 512) /
             896;
    };
    const double luma = (repeating_edges(planes[0].view(), x, y) - 64) / 876;
    const double red = luma + 1.4746 * chroma(planes[2]);
    const double blue = luma + 1.8814 * chroma(planes[1]);
    const auto [r, g, b] = tone_map({red, (luma - 0.2627 * red - 0.0593 * blue) / 0.678, blue},
                                    format.transfer, format.peak_nits);
    const double grey = 0.2126 * r + 0.7152 * g + 0.0722 * b;
    return Colour{16 + 219 * grey, 128 + 224 * (b - grey) / 1.8556, 128 + 224 * (r - grey) / 1.5748};
  };
  const auto share = [](int side, int second) {
    return side == 0 ? 0.5 : (side > 0) == (second == 1) ? 1.0 : 0.0;
  };
  std::vector<HostImage> results;
  for (std::size_t c = 0; c < 3; ++c) {
    Shape shape = planes[c].shape();
    shape.type = depth > 8 ? Sample::u16 : Sample::u8;
    results.push_back(paint(shape, [&](int x, int y, int) {
      double value = c == 0 ? pixel(x, y)[0] : 0;
      for (int i = 0; c > 0 && i < 4; ++i)
        value += share(across, i % 2) * share(down, i / 2) * pixel(2 * x + i % 2, 2 * y + i / 2).at(c);
      return std::round(value * (1 << (depth - 8)));
    }));
  }
  return results;
}

HostImage non_local_means(const std::vector<Candidates>& frames, int depth) {
  const auto working = [&](const PixelView& plane, int x, int y) {
    return (static_cast<int>(repeating_edges(plane, x, y)) << 12) >> depth;
  };
  const PixelView& own = frames[0].plane;
  return paint(own.shape, [&](int x, int y, int) {
    int sum = 0;
    int weights = 0;
    for (const Candidates& frame : frames) {
      const int reach = frame.radius * frame.spacing;
      for (int dy = -reach; dy <= reach; dy += frame.spacing) {
        for (int dx = -reach; dx <= reach; dx += frame.spacing) {
          int distance = 0;
          for (int i = 0; i < 36; ++i) {
            const Point at{x / 2 * 2 - 2 + i % 6, y / 2 * 2 - 2 + i / 6};
            const int difference = working(own, at.x, at.y) - working(frame.plane, at.x + dx, at.y + dy);
            distance += difference * difference;
          }
          const float closeness =
              std::clamp(frame.bias - static_cast<float>(distance) * frame.slope, 0.0F, 1.0F);
          const float squared = closeness * closeness;
          const auto weight =
              static_cast<int>(squared * squared * (dx == 0 && dy == 0 ? frame.centre_gain : frame.gain));
          weights += weight;
          sum += weight * working(frame.plane, x + dx, y + dy);
        }
      }
    }
    const int change = (sum + weights / 2) / weights - working(own, x, y);
    return std::clamp(sample(own, x, y) + std::floor(std::ldexp(change, depth - 12) + 0.5), 0.0,
                      (1 << depth) - 1.0);
  });
}

}  // namespace pixkiln::reference
