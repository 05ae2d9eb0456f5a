#include "tests/reference/page_model.hpp"

#include <algorithm>

namespace pixkiln::reference {
namespace {

using page::cell_side;
using page::for_each_cell;

// Zero beyond its edges.
struct Tensor {
  Tensor(int its_width, int its_height, int its_channels)
      : width(its_width),
        height(its_height),
        channels(its_channels),
        values(static_cast<std::size_t>(width) * height * channels) {}

  [[nodiscard]] bool has(int x, int y) const { return x >= 0 && x < width && y >= 0 && y < height; }
  [[nodiscard]] std::size_t index(int x, int y) const {
    return (static_cast<std::size_t>(y) * width + x) * channels;
  }
  int& at(int x, int y, int channel) { return values[index(x, y) + channel]; }
  [[nodiscard]] int nearest(int x, int y, int channel) const {
    return values[index(std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1)) + channel];
  }

  int width;
  int height;
  int channels;
  std::vector<int> values;
};

// For each 2 by 2 pixels: the four greys, their mean, and the sums of red less green and of blue less green.
Tensor quads_of(const PixelView& page) {
  const Shape& shape = page.shape;
  Tensor quads(round_up(shape.width, page::coarsest_cell) / 2,
               round_up(shape.height, page::coarsest_cell) / 2, 7);
  for_each_cell({0, 0, quads.width, quads.height}, [&](Point quad) {
    int* own = &quads.at(quad.x, quad.y, 0);
    for (int i = 0; i < 4; ++i) {
      const auto channel = [&](int c) {
        return static_cast<int>(sample(page, std::min(2 * quad.x + i % 2, shape.width - 1),
                                       std::min(2 * quad.y + i / 2, shape.height - 1), c % shape.channels));
      };
      own[i] = (channel(0) + 2 * channel(1) + channel(2) + 2) / 4;
      own[5] += channel(0) - channel(1);
      own[6] += channel(2) - channel(1);
    }
    own[4] = (own[0] + own[1] + own[2] + own[3] + 2) / 4;
  });
  return quads;
}

// For each cell: twice the middle grey around it, the gain, and the contrast.
Tensor levels_of(const Tensor& quads) {
  Tensor levels(quads.width / 4, quads.height / 4, 3);
  for_each_cell({0, 0, levels.width, levels.height}, [&](Point cell) {
    int low = 255;
    int high = 0;
    for_each_cell({4 * cell.x - 4, 4 * cell.y - 4, 12, 12}, [&](Point quad) {
      low = std::min(low, quads.nearest(quad.x, quad.y, 4));
      high = std::max(high, quads.nearest(quad.x, quad.y, 4));
    });
    levels.at(cell.x, cell.y, 0) = high + low;
    levels.at(cell.x, cell.y, 1) = 5120 / (high - low + 6 + high / 16);
    levels.at(cell.x, cell.y, 2) = 127 * (high - low) / (high - low + 16 + high / 8);
  });
  return levels;
}

Tensor features_of(const PixelView& page) {
  const Tensor quads = quads_of(page);
  const Tensor levels = levels_of(quads);
  Tensor features(quads.width, quads.height, 8);
  for_each_cell({0, 0, quads.width, quads.height}, [&](Point quad) {
    const auto bilinear_times_64 = [&](int channel) {
      int sum = 0;
      for_each_cell({(quad.x + 2) / 4 - 1, (quad.y + 2) / 4 - 1, 2, 2}, [&](Point cell) {
        sum += levels.nearest(cell.x, cell.y, channel) * (8 - std::abs(2 * quad.x + 1 - (8 * cell.x + 4))) *
               (8 - std::abs(2 * quad.y + 1 - (8 * cell.y + 4)));
      });
      return sum;
    };
    const auto own = [&](int channel) { return quads.nearest(quad.x, quad.y, channel); };
    int* made = &features.at(quad.x, quad.y, 0);
    for (int i = 0; i < 4; ++i)
      made[i] = 64 + (((4 * own(i) - bilinear_times_64(0) / 32) * (bilinear_times_64(1) / 64) + 128) >> 8);
    made[4] = own(4) / 2;
    made[5] = 64 + (own(5) >> 3);
    made[6] = 64 + (own(6) >> 3);
    made[7] = levels.nearest(quad.x / 4, quad.y / 4, 2);
  });
  for (int& value : features.values) value = std::clamp(value, 0, 127);
  return features;
}

Tensor apply_layer(const page::Model::Layer& layer, const std::vector<Tensor>& results) {
  const Tensor& source = results[layer.source];
  const int step = layer.side == 2 ? 2 : 1;
  const int taps = layer.side * layer.side;
  const std::int32_t* numbers = &page::model().words[layer.start];
  const auto* weights = reinterpret_cast<const std::int8_t*>(numbers + std::ptrdiff_t{3} * layer.channels);
  Tensor made(source.width / step, source.height / step, layer.channels);
  for_each_cell({0, 0, made.width, made.height}, [&](Point at) {
    int* sums = &made.at(at.x, at.y, 0);
    // The weights come in words of four inputs, and in groups of a word for each output.
    const auto add = [&](int group, int input, int value) {
      for (int c = 0; c < layer.channels; ++c)
        sums[c] += value * weights[(group * layer.channels + c) * 4 + input % 4];
    };
    for (int tap = 0; tap < taps; ++tap) {
      const int x = step * at.x + tap % layer.side - layer.side / 3;
      const int y = step * at.y + tap / layer.side - layer.side / 3;
      for (int i = 0; source.has(x, y) && i < source.channels; ++i)
        add(i / 4 * taps + tap, i, source.nearest(x, y, i));
    }
    for (int i = 0; i < page::model().channels_of(layer.coarse); ++i)
      add(source.channels / 4 * taps + i / 4, i, results[layer.coarse].nearest(at.x / 2, at.y / 2, i));
    for (std::ptrdiff_t c = 0; c < layer.channels; ++c)
      sums[c] = std::clamp(sums[c] + numbers[3 * c], 0, numbers[3 * c + 1]) * numbers[3 * c + 2] >> 22;
  });
  return made;
}

template <typename Value>
int sum_in_cell(const Shape& shape, int cell_x, int cell_y, const Value& value) {
  int sum = 0;
  for_each_cell({cell_x * cell_side, cell_y * cell_side, cell_side, cell_side}, [&](Point at) {
    if (at.x < shape.width && at.y < shape.height) sum += value(at.x, at.y);
  });
  return sum;
}

}  // namespace

Verdict judge(const PixelView& page) {
  const page::Model& model = page::model();
  std::vector results{features_of(page)};
  for (const page::Model::Layer& layer : model.layers) results.push_back(apply_layer(layer, results));
  const Shape grey{page.shape.width, page.shape.height};
  const auto ink = [&](int x, int y, int) {
    int best = 0;
    for (int quarter = 0; quarter < 4; ++quarter)
      best = std::max(best, results[model.gate_result].nearest(x / cell_side, y / cell_side, quarter));
    return best < page::open_gate_odds ? 0
                                       : results[model.ink_result].nearest(x / 2, y / 2, y % 2 * 2 + x % 2);
  };
  const auto ground = [&](int x, int y, int c) { return results[model.ground_result].nearest(x, y, c); };
  return {paint(grey, ink), paint(with_samples(page::cells_of(grey), 4, Sample::u8), ground)};
}

HostImage survey(const PixelView& odds, const page::Strictness& strictness) {
  const auto is_ink = [&](int x, int y) {
    return odds.row(std::max(y, 0))[std::min(x, odds.shape.width - 1)] >= strictness.ink;
  };
  return paint(with_samples(page::cells_of(odds.shape), 4, Sample::u8), [&](int cell_x, int cell_y, int c) {
    return sum_in_cell(odds.shape, cell_x, cell_y, [&](int x, int y) {
      const std::array<bool, 4> counted{is_ink(x, y), is_ink(x, y) != is_ink(x + 1, y),
                                        odds.row(y)[x] >= strictness.sure,
                                        odds.row(y)[x] >= page::doubtful_odds};
      return (counted.at(c) ? 1 : 0) + (c == 1 && is_ink(x, y) != is_ink(x, y - 1) ? 1 : 0);
    });
  });
}

HostImage average_cells(const PixelView& page, const PixelView& odds, int most) {
  return paint(page::cells_of(page.shape), [&](int cell_x, int cell_y, int c) {
    const auto counts = [&](int x, int y) { return odds.row(y)[x] <= most ? 1 : 0; };
    const int count = sum_in_cell(page.shape, cell_x, cell_y, counts);
    const int sum = sum_in_cell(page.shape, cell_x, cell_y, [&](int x, int y) {
      return counts(x, y) * static_cast<int>(sample(page, x, y, c));
    });
    return count < 6 ? 0 : std::max((sum + count / 2) / count, 1);
  });
}

HostImage even_light(const std::array<PixelView, 4>& images, int least_odds, int white) {
  const Shape& shape = images[0].shape;
  return paint(shape, [&](int x, int y, int c) {
    const auto of = [&](int image, int channel) {
      return static_cast<int>(sample(images.at(image), x, y, channel));
    };
    const auto even = [&](int channel) {
      return std::min((of(0, channel) * of(1, channel) + 1024) / 2048, 255);
    };
    const int darkest = std::min({even(0), even(shape.channels / 2), even(shape.channels - 1)});
    const int by_ink = 16 * std::max(of(3, 0) - least_odds, white - darkest);
    const int stays = std::min({std::max({by_ink, 4 * (of(2, 0) - 128), 0}), 2 * of(2, 0), 256});
    return 255 - ((255 - even(c)) * stays + 128) / 256;
  });
}

}  // namespace pixkiln::reference
