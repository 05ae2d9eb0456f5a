// Registers each shot of a stack to the first.
#pragma once

#include "ops/fusion/measures.hpp"

namespace pixkiln::fusion {

struct Alignment {
  /// From a place in the first shot to that in this one. Nothing if the shot is to stay as it lies.
  std::optional<Similarity> to_shot{};
  /// If not empty, the end of a sentence that starts with the shot's name.
  std::string trouble{};
};

/// A shot at several sizes, in a form that its exposure hardly changes.
struct Features {
  /// The finest first. It has been halved `halvings` times.
  std::vector<Image> levels;
  int halvings = 0;
  /// Half of the last level.
  std::shared_ptr<const HostImage> thumbnail;
  Similarity to_shot{};
};

class Aligner {
 public:
  /// For each shot in turn.
  Alignment align(const Measures& shot);

 private:
  /// The first shot, and the latest that could be aligned. The ends of a long stack have little in common.
  std::vector<Features> anchors_;
};

}  // namespace pixkiln::fusion
