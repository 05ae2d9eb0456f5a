// What `scan --review` shows of one page.
#pragma once

#include <array>

#include "pixkiln/scan.hpp"

namespace pixkiln::jobs {

/// Small JPEG files. Both are empty for a page that was copied or given up.
struct Previews {
  std::vector<std::uint8_t> before{};
  std::vector<std::uint8_t> after{};
};

/// Waits for the device.
Previews previews_of(const Image& before, const Image& after);

/// A part of the review. `name` is also the class of its cards.
struct CardGroup {
  std::string_view name;
  std::string_view heading;
};

/// In the review's order.
inline constexpr std::array<CardGroup, 4> card_groups{{{"failed", "Could not be done"},
                                                       {"doubtful", "Worth a look"},
                                                       {"blank", "Left out as blank"},
                                                       {"sure", "No doubts"}}};

/// What each card of the group starts with.
std::string card_start(const CardGroup& group);

/// One line of HTML, with its pictures inside it.
std::string review_card(const ScannedPage& page, const Previews& previews);

}  // namespace pixkiln::jobs
