// What jobs from file to file share. Decoding, the device and encoding work side by side, and an output
// appears whole or not at all.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "pixkiln/catalog.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

/// Any may be empty. They are called from any of the job's threads, and all but `cancelled` from one at a
/// time.
struct JobControl {
  /// Pages, frames or tiles so far, and how many there will be, or 0 if that is not known.
  std::function<void(std::int64_t done, std::int64_t total)> progress{};
  /// True makes the job throw Cancelled.
  std::function<bool()> cancelled{};
  /// What the job assumed or had to leave out, in a sentence for the user.
  std::function<void(const std::string&)> notice{};
};

/// A file or folder among a scan's inputs that was not taken for pages.
struct PassedOver {
  std::filesystem::path file;
  /// For the user.
  std::string reason;
};

struct JobReport {
  struct Stage {
    std::string name;
    /// Summed over threads, with the time spent waiting for the device.
    double seconds = 0;
  };

  /// Pages, frames or tiles.
  std::int64_t items = 0;
  std::vector<Stage> stages{};
  /// A message for each input that a batch into a folder went on without.
  std::vector<std::string> failures{};
  std::vector<PassedOver> passed_over{};

  /// `auto [items, stages, failures] = report` binds these three members, however many follow them.
  template <std::size_t index, typename Self>
  requires std::is_same_v<std::remove_cvref_t<Self>, JobReport>
  friend constexpr decltype(auto) get(Self&& self) {
    // NOLINTBEGIN(bugprone-use-after-move): each takes another member.
    return std::get<index>(std::forward_as_tuple(
        std::forward<Self>(self).items, std::forward<Self>(self).stages, std::forward<Self>(self).failures));
    // NOLINTEND(bugprone-use-after-move)
  }
};

/// Applies the operations in order to each page of a file.
JobReport run(const std::filesystem::path& input, const std::vector<ImageFunction>& operations,
              const std::filesystem::path& output, const Context& context = Context::standard(),
              const JobControl& control = {});

}  // namespace pixkiln
#pragma GCC visibility pop

template <>
struct std::tuple_size<pixkiln::JobReport> : std::integral_constant<std::size_t, 3> {};

template <std::size_t index>
struct std::tuple_element<index, pixkiln::JobReport> {
  using type = std::remove_reference_t<decltype(get<index>(std::declval<pixkiln::JobReport&>()))>;
};
