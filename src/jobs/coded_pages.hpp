// JPEG pages that wait for a GPU are decoded together, when the first of them has its turn.
#pragma once

#include <mutex>

#include "files/prepared_page.hpp"

namespace pixkiln::jobs {

using PreparedPtr = std::shared_ptr<files::PreparedPage>;

/// Thread-safe.
class PageGroup {
 public:
  /// False if the group is full, or is being decoded.
  bool try_add(const PreparedPtr& page);
  /// Only the first call that succeeds does anything.
  void decode(const Context& context);

 private:
  std::mutex mutex_;
  std::vector<PreparedPtr> pages_;
  std::size_t bytes_ = 0;
  bool is_decoded_ = false;
};

struct PageOnItsWay {
  PreparedPtr page;
  /// Null if it is decoded by itself.
  std::shared_ptr<PageGroup> group{};

  /// Call it once.
  [[nodiscard]] Image to_device(const Context& context) const;
};

/// For one thread at a time.
class CodedPages {
 public:
  /// Gives the page a group, if it is coded.
  void add(PageOnItsWay& page);

 private:
  std::shared_ptr<PageGroup> latest_;
};

}  // namespace pixkiln::jobs
