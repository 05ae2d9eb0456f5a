#pragma once

#include <oneapi/tbb/parallel_pipeline.h>

#include <list>
#include <mutex>
#include <type_traits>
#include <utility>

#include "base/cores.hpp"

namespace pixkiln::jobs {

/// Calls use(make(*next())) until next() gives nothing, with up to `in_flight` items under way. `next` and
/// `use` take one item at a time and in order, and `making` says how `make` does. Call it within
/// on_own_threads().
template <typename Next, typename Make, typename Use>
void run_pipeline(std::size_t in_flight, const Next& next, tbb::filter_mode making, const Make& make,
                  const Use& use) {
  if (works_alone()) {
    while (const auto input = next()) use(make(*input));
    return;
  }
  using Input = typename std::invoke_result_t<Next>::value_type;
  using Item = std::invoke_result_t<Make, Input>;
  // The filters pass pointers into this list. After an exception oneTBB never destroys the items that wait
  // for a serial filter, and with them it would keep their device open.
  std::list<Item> items;
  std::mutex items_mutex;
  const auto first = [&](tbb::flow_control& flow) {
    const auto input = next();
    if (!input) flow.stop();
    return input.value_or(Input{});
  };
  const auto second = [&](Input input) {
    Item item = make(input);
    const std::scoped_lock lock(items_mutex);
    return &items.emplace_back(std::move(item));
  };
  const auto third = [&](Item* item) {
    use(std::move(*item));
    const std::scoped_lock lock(items_mutex);
    items.remove_if([&](const Item& each) { return &each == item; });
  };
  constexpr auto in_order = tbb::filter_mode::serial_in_order;
  tbb::parallel_pipeline(in_flight, tbb::make_filter<void, Input>(in_order, first) &
                                        tbb::make_filter<Input, Item*>(making, second) &
                                        tbb::make_filter<Item*, void>(in_order, third));
}

}  // namespace pixkiln::jobs
