// The options of the weights: their declaration, and what enfuse's texts in them mean.
#pragma once

#include <array>

#include "base/declared_options.hpp"
#include "pixkiln/fuse.hpp"

namespace pixkiln::fusion {

/// Makes a grey of a colour.
struct Projector {
  enum class Kind { mix, least, most, lightness, l_star, primed_l_star };

  Kind kind = Kind::mix;
  /// Of red, green and blue in a mix. They add up to 1.
  std::array<double, 3> shares{1.0 / 3, 1.0 / 3, 1.0 / 3};

  bool operator==(const Projector&) const = default;
};

/// On a scale on which white is 1.
struct Cutoffs {
  double lower = 0;
  double upper = 1;

  bool operator==(const Cutoffs&) const = default;
};

struct Criteria {
  /// `white` is that of the shots' samples. Throws ArgumentError, which names the option.
  Criteria(const FusionWeights& given, double white);

  FusionWeights weights;
  Projector grey;
  Cutoffs exposure;
  /// What the two cutoffs of the exposure look at.
  Projector darkest{Projector::Kind::least};
  Projector brightest{Projector::Kind::most};
  /// In pixels. 0 measures contrast in a window, and not by edges.
  double edge_scale = 0;
  /// Of an unsharp mask before edges are looked for.
  double enhancing_scale = 0;
  double enhancing_factor = 0;
  double least_curvature = 0;
  Cutoffs entropy;
};

const DeclaredOptions<FusionWeights>& weight_options();

/// The options that differ from their defaults to no effect, as the caller spells them.
std::vector<std::string> idle_weight_options(const Criteria& criteria);

}  // namespace pixkiln::fusion
