#pragma once

#include <memory>
#include <vector>

#include "pixkiln/image.hpp"

namespace pixkiln::graph {

/// What a node keeps alive for as long as nobody asks for its pixels. In a loop such as
/// `mean = mean * 0.95 + frame * 0.05` that would be every frame so far. So once an image's backlog is long,
/// the next operation on it computes it first.
class Backlog {
 public:
  /// Of a new node with these inputs. Evaluates those whose own is long.
  static Backlog after(const std::vector<Image>& inputs);

 private:
  /// An image whose pixels are held. The address only tells two apart.
  struct Held {
    const Node* node;
    std::size_t bytes;
  };

  [[nodiscard]] bool is_long() const;
  void add(const Held& image);

  int depth_ = 0;
  std::size_t bytes_ = 0;
  /// Most nodes hold what their first input does, and share its list.
  std::shared_ptr<const std::vector<Held>> held_;
};

}  // namespace pixkiln::graph
