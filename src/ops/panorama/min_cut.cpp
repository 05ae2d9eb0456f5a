#include "ops/panorama/min_cut.hpp"

#include <limits>
#include <numeric>

namespace pixkiln::panorama {
namespace {

// Push-relabel (Goldberg and Tarjan), as far as it takes to know the cut.
class FlowNetwork {
 public:
  int add_node(std::int64_t pull) {
    nodes_.push_back({pull});
    return static_cast<int>(nodes_.size()) - 1;
  }
  void add_pull(int node, std::int64_t pull) { nodes_[node].excess += pull; }
  void link(int from, int to, int axis, std::int64_t capacity) {
    nodes_[from].next[axis] = to;
    nodes_[to].next[axis + 2] = from;
    nodes_[from].room[axis] = nodes_[to].room[axis + 2] = capacity;
  }

  void saturate() {
    while (measure_heights()) {
      // Heights go stale as they are raised one by one.
      std::size_t patience = nodes_.size() / 2 + 1;
      for (std::size_t i = 0; i < queue_.size() && patience > 0; ++i) discharge(queue_[i], patience);
    }
  }
  [[nodiscard]] bool is_on_first_side(int node) const { return nodes_[node].height == cut_off; }

 private:
  static constexpr int cut_off = std::numeric_limits<int>::max();
  struct Node {
    /// Below 0 it drains.
    std::int64_t excess = 0;
    std::array<std::int64_t, 4> room{};
    std::array<int, 4> next{-1, -1, -1, -1};
    /// At most the steps to a drain.
    int height = 0;
  };

  // Queues the nodes whose excess can still drain, farthest first. False if there are none.
  bool measure_heights() {
    queue_.clear();
    for (int i = 0; i < std::ssize(nodes_); ++i) {
      nodes_[i].height = nodes_[i].excess < 0 ? 0 : cut_off;
      if (nodes_[i].excess < 0) queue_.push_back(i);
    }
    for (std::size_t i = 0; i < queue_.size(); ++i) {
      const Node& node = nodes_[queue_[i]];
      for (int way = 0; way < 4; ++way) {
        if (node.next[way] < 0) continue;
        Node& other = nodes_[node.next[way]];
        if (other.height != cut_off || other.room[way ^ 2] == 0) continue;
        other.height = node.height + 1;
        queue_.push_back(node.next[way]);
      }
    }
    std::erase_if(queue_, [&](int i) { return nodes_[i].excess <= 0; });
    std::reverse(queue_.begin(), queue_.end());
    return !queue_.empty();
  }

  void discharge(int index, std::size_t& patience) {
    Node& node = nodes_[index];
    int lowest = cut_off;
    for (int way = 0; way < 4 && node.excess > 0; ++way) {
      if (node.room[way] == 0) continue;
      Node& other = nodes_[node.next[way]];
      if (other.height >= node.height) {
        lowest = std::min(lowest, other.height);
        continue;
      }
      const std::int64_t flow = std::min(node.excess, node.room[way]);
      if (other.excess <= 0 && other.excess + flow > 0) queue_.push_back(node.next[way]);
      node.excess -= flow;
      node.room[way] -= flow;
      other.excess += flow;
      other.room[way ^ 2] += flow;
    }
    if (node.excess <= 0) return;
    --patience;
    node.height = lowest == cut_off ? cut_off : lowest + 1;
    if (lowest != cut_off) queue_.push_back(index);
  }

  std::vector<Node> nodes_;
  std::vector<int> queue_;
};

// Calls visit(the other cell's index, axis, cost) for a cell's bonds to the right and down.
template <typename Visit>
void for_each_bond(const Grid<CutCell>& cells, int x, int y, const CutCell& cell, Visit visit) {
  for (int axis = 0; axis < 2; ++axis) {
    if (cell.bonds[axis] > 0) visit(cells.window.index(x + 1 - axis, y + axis), axis, cell.bonds[axis]);
  }
}

// Finds the best sides for the cells that are `open`, with the others as they are.
void recut(const Grid<CutCell>& cells, const Sides& open, Sides& sides) {
  FlowNetwork network;
  std::vector<int> nodes(sides.size(), -1);
  for (std::size_t at = 0; at < sides.size(); ++at) {
    if (open[at] != 0) nodes[at] = network.add_node(cells.values[at].pull);
  }
  cells.window.for_each([&](int x, int y, std::size_t own) {
    for_each_bond(cells, x, y, cells.values[own], [&](std::size_t other, int axis, std::int64_t bond) {
      if (own == other || (open[own] == 0 && open[other] == 0)) return;
      if (open[own] == open[other]) return network.link(nodes[own], nodes[other], axis, bond);
      const auto [free, fixed] = open[own] != 0 ? std::pair(own, other) : std::pair(other, own);
      network.add_pull(nodes[free], sides[fixed] != 0 ? bond : -bond);
    });
  });
  network.saturate();
  for (std::size_t at = 0; at < sides.size(); ++at) {
    if (nodes[at] >= 0) sides[at] = network.is_on_first_side(nodes[at]) ? 1 : 0;
  }
}

// The same costs, for cuts that keep blocks of 2x2 together.
Grid<CutCell> in_blocks(const Grid<CutCell>& cells) {
  const auto& [area, period] = cells.window;
  Grid<CutCell> blocks({cells_under(area, 1), {divide_up(period.x, 2), divide_up(period.y, 2)}});
  blocks.window.share_each([&](int column, int row, std::size_t at) {
    CutCell& block = blocks.values[at];
    const Point last{std::min(2 * column + 1, cells.window.area.width - 1),
                     std::min(2 * row + 1, cells.window.area.height - 1)};
    for (int y = 2 * row; y <= last.y; ++y) {
      for (int x = 2 * column; x <= last.x; ++x) {
        const CutCell& cell = cells(x, y);
        block.pull += cell.pull;
        if (x == last.x) block.bonds[0] += cell.bonds[0];
        if (y == last.y) block.bonds[1] += cell.bonds[1];
      }
    }
  });
  return blocks;
}

// The cells within a few of a cut bond, or of a strong pull that is resisted.
Sides near_cut(const Grid<CutCell>& cells, const Sides& sides) {
  constexpr int reach = 4;
  Sides in_doubt(sides.size());
  cells.window.share_each([&](int x, int y, std::size_t at) {
    const auto& [pull, bonds] = cells.values[at];
    if (4 * (sides[at] != 0 ? -pull : pull) > std::max(bonds[0], bonds[1])) in_doubt[at] = 1;
    for_each_bond(cells, x, y, cells.values[at], [&](std::size_t other, int, std::int64_t) {
      if (sides[at] != sides[other]) in_doubt[at] = 1;
    });
  });
  Sides open(sides.size());
  cells.window.for_each([&](int x, int y, std::size_t centre) {
    if (in_doubt[centre] == 0) return;
    Window{{x - reach, y - reach, 2 * reach + 2, 2 * reach + 2}}.for_each([&](int u, int v, std::size_t) {
      if (const std::ptrdiff_t at = cells.window.index(u, v); at >= 0) open[at] = 1;
    });
  });
  return open;
}

}  // namespace

std::int64_t cost_of(const Grid<CutCell>& cells, const Sides& sides) {
  std::vector<std::int64_t> rows(cells.window.area.height);
  cells.window.share_each([&](int x, int y, std::size_t at) {
    if (sides[at] == 0) rows[y] += cells.values[at].pull;
    for_each_bond(cells, x, y, cells.values[at], [&](std::size_t other, int, std::int64_t bond) {
      if (sides[at] != sides[other]) rows[y] += bond;
    });
  });
  return std::accumulate(rows.begin(), rows.end(), std::int64_t{0});
}

Sides cheapest_cut(const Grid<CutCell>& cells) {
  constexpr std::size_t most_at_once = 6000;
  Sides sides(cells.values.size());
  if (sides.size() <= most_at_once) {
    recut(cells, Sides(sides.size(), 1), sides);
    return sides;
  }
  const Grid<CutCell> blocks = in_blocks(cells);
  const Sides coarse = cheapest_cut(blocks);
  cells.window.share_each(
      [&](int x, int y, std::size_t at) { sides[at] = coarse[blocks.window.index(x / 2, y / 2)]; });
  recut(cells, near_cut(cells, sides), sides);
  return sides;
}

}  // namespace pixkiln::panorama
