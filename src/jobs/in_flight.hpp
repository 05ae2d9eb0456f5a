#pragma once

#include <list>
#include <mutex>
#include <utility>

namespace pixkiln::jobs {

/// Owns the items between two filters of a pipeline, which pass pointers to them. After an exception oneTBB
/// never destroys those that wait for a serial filter, and with them it would keep their device open.
template <typename Item>
class InFlight {
 public:
  /// For the filter that makes items.
  template <typename Make>
  auto from(const Make& make) {
    return [this, &make](auto&& input) {
      Item item = make(std::forward<decltype(input)>(input));
      const std::scoped_lock lock(mutex_);
      return &items_.emplace_back(std::move(item));
    };
  }

  /// For the filter that uses them up.
  template <typename Use>
  auto to(const Use& use) {
    return [this, &use](Item* item) {
      use(std::move(*item));
      const std::scoped_lock lock(mutex_);
      items_.remove_if([&](const Item& each) { return &each == item; });
    };
  }

 private:
  std::mutex mutex_;
  std::list<Item> items_;
};

}  // namespace pixkiln::jobs
