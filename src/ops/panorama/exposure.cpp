#include <cmath>
#include <numeric>

#include "ops/panorama/seams.hpp"

namespace pixkiln::panorama {
namespace {

// The second layer is e^gap times as bright as the first.
struct Comparison {
  std::size_t first;
  std::size_t second;
  double gap;
  double weight;
};

// The logarithms of the gains that leave the least squared gaps, by conjugate gradients. Started from 0,
// those keep the sum over each group of joined layers at 0.
std::vector<double> balance(const std::vector<Comparison>& comparisons, std::size_t layers) {
  using Vector = std::vector<double>;
  const auto dot = [](const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const auto weigh = [&](auto gap_of) {
    Vector sums(layers);
    for (const Comparison& pair : comparisons) {
      sums[pair.first] += pair.weight * gap_of(pair);
      sums[pair.second] -= pair.weight * gap_of(pair);
    }
    return sums;
  };
  Vector logs(layers);
  Vector rest = weigh([](const Comparison& pair) { return pair.gap; });
  Vector way = rest;
  const double close_enough = 1e-14 * dot(rest, rest) + 1e-12;
  for (std::size_t round = 0; round < 2 * layers && dot(rest, rest) > close_enough; ++round) {
    const Vector bent = weigh([&](const Comparison& pair) { return way[pair.first] - way[pair.second]; });
    const double before = dot(rest, rest);
    const double step = before / dot(way, bent);
    for (std::size_t i = 0; i < layers; ++i) {
      logs[i] += step * way[i];
      rest[i] -= step * bent[i];
    }
    const double kept = dot(rest, rest) / before;
    for (std::size_t i = 0; i < layers; ++i) way[i] = rest[i] + kept * way[i];
  }
  return logs;
}

}  // namespace

std::vector<Colour> matching_gains(std::span<const Survey> layers, float white) {
  std::array<std::vector<Comparison>, 3> comparisons;
  for (std::size_t second = 0; second < layers.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      std::array<std::vector<float>, 3> ratios;
      sample_overlap(layers[first], layers[second], [&](const Colour& a, const Colour& b) {
        for (int c = 0; c < 3; ++c) {
          if (std::min(a[c], b[c]) > 0 && std::max(a[c], b[c]) < 0.98F * white)
            ratios[c].push_back(std::clamp(b[c] / a[c], 1e-6F, 1e6F));
        }
      });
      for (int c = 0; c < 3; ++c) {
        if (ratios[c].empty()) continue;
        comparisons[c].push_back(
            {first, second, std::log(median_of(ratios[c])), static_cast<double>(ratios[c].size())});
      }
    }
  }
  std::vector<Colour> gains(layers.size());
  for (int c = 0; c < 3; ++c) {
    const std::vector<double> logs = balance(comparisons[c], layers.size());
    for (std::size_t i = 0; i < layers.size(); ++i) gains[i][c] = static_cast<float>(std::exp(logs[i]));
  }
  return gains;
}

}  // namespace pixkiln::panorama
