// Black bars, from the levels of rows and columns. In doubt a line is picture.
#include "base/layout.hpp"
#include "graph/node.hpp"
#include "ops/frames/line_levels.cl.hpp"
#include "ops/frames/samples.hpp"
#include "pixkiln/point.hpp"
#include "runtime/transfers.hpp"

namespace pixkiln {
namespace {

// In 8-bit levels above black. A line is plainly picture by its mean or by one bright sample.
constexpr int plain_mean = 3;
constexpr int plain_peak = 40;
// A peak this far above the noise is picture too, unless it lies where a codec rings.
constexpr int faint_peak = 8;
constexpr int ringing_lines = 16;
// Full blue has less luma than `plain_peak`, unlike every other colour. Its Cb is 240.
constexpr int plain_blue = 168;

struct LineLevels {
  std::span<const int> sums;
  std::span<const int> peaks;
  std::span<const int> lows;
  int length = 0;
  int black = 0;
  /// The highest Cb of each line of chroma, if there is any.
  std::span<const int> blues{};

  [[nodiscard]] bool is_plainly_picture(std::size_t line) const {
    const bool is_blue = !blues.empty() && blues[line * blues.size() / peaks.size()] > plain_blue;
    return sums[line] > (black + plain_mean) * length ||
           peaks[line] > black + (is_blue ? faint_peak : plain_peak);
  }

  // Noise dips below black about as far as it rises above, and a faint picture does not. A codec keeps noise
  // in some blocks and not in others, so the darkest line says too little about it.
  [[nodiscard]] int noise_near(int line) const {
    constexpr int reach = 4;
    const int first = std::max(line - reach, 0);
    const int end = std::min(line + reach + 1, static_cast<int>(lows.size()));
    return black + (black - std::ranges::min(lows.subspan(first, end - first))) * 3 / 2;
  }

  [[nodiscard]] std::optional<int> bar(bool from_end) const {
    const int count = static_cast<int>(sums.size());
    const int least_noise = std::max(std::ranges::min(peaks), black);
    std::optional<int> faint;
    for (int depth = 0; depth < count; ++depth) {
      const int line = from_end ? count - 1 - depth : depth;
      if (is_plainly_picture(line)) return faint && depth - *faint >= ringing_lines ? faint : depth;
      if (!faint && peaks[line] > std::max(least_noise, noise_near(line)) + faint_peak) faint = depth;
    }
    return faint;
  }
};

// The sums, the peaks and the lows of the columns, each padded to whole spans, and then those of the rows.
std::vector<int> measure_lines(runtime::Device& device, std::span<const graph::Surface> inputs) {
  const graph::Surface& luma = inputs[0];
  const graph::Spans spans = graph::spans_for(device, 4);
  const std::size_t height = luma.shape.height;
  const std::size_t padded = round_up<std::size_t>(luma.shape.width, spans.lanes);
  const std::size_t count = 3 * (padded + height);
  const runtime::BufferPtr buffer = device.allocate(count * sizeof(int));
  const std::size_t group_size = device.limits().group_size;
  device.launch(graph::start_program(device, "line_levels", spans).add(kernels::line_levels),
                spans.on_cpu()
                    ? graph::strip_grid(device, luma.shape)
                    : runtime::Grid{divide_up(padded / spans.lanes + height, group_size), group_size},
                runtime::Arguments(luma, graph::size_of(luma.shape), buffer, static_cast<int>(padded)));
  return runtime::fetch<int>(device, buffer, count);
}

class PlaneLevels {
 public:
  explicit PlaneLevels(const Image& bytes)
      : width_(bytes.width()),
        height_(bytes.height()),
        measured_(graph::measure({graph::with_slack(bytes)}, measure_lines)) {}

  [[nodiscard]] LineLevels columns() const { return lines_at(0, padded(), width_, height_); }
  [[nodiscard]] LineLevels rows() const { return lines_at(3 * padded(), height_, height_, width_); }

 private:
  [[nodiscard]] std::size_t padded() const { return measured_.size() / 3 - height_; }
  [[nodiscard]] LineLevels lines_at(std::size_t start, std::size_t stride, std::size_t count,
                                    int length) const {
    const int* first = &measured_[start];
    return {{first, count}, {first + stride, count}, {first + 2 * stride, count}, length};
  }

  int width_;
  int height_;
  std::vector<int> measured_;
};

std::optional<PlaneLevels> measure_blue(const Frame& frame) {
  if (layout_of(frame.format().pixels).family != ColourFamily::yuv) return std::nullopt;
  const Image blue = reorder(frames::unpack(frame).at(1), {0});
  return PlaneLevels(
      frames::requantise(blue, frames::coding_of(frame.format(), true), {.depth = 8, .chroma = true}));
}

}  // namespace

std::optional<Margins> find_bars(const Frame& frame) {
  const Frame grey = convert(frame, PixelFormat::gray);
  const PlaneLevels luma(grey.planes()[0]);
  const std::optional<PlaneLevels> blue = measure_blue(frame);
  LineLevels columns = luma.columns();
  LineLevels rows = luma.rows();
  columns.black = rows.black = static_cast<int>(frames::coding_of(grey.format(), false).zero());
  if (blue) {
    columns.blues = blue->columns().peaks;
    rows.blues = blue->rows().peaks;
  }
  if (!rows.bar(false) && !columns.bar(false)) return std::nullopt;
  return Margins{rows.bar(false).value_or(0), rows.bar(true).value_or(0), columns.bar(false).value_or(0),
                 columns.bar(true).value_or(0)};
}

}  // namespace pixkiln
