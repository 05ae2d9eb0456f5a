#include "jobs/review_card.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/html.hpp"
#include "io/codecs.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/resize.hpp"

namespace pixkiln::jobs {
namespace {

std::vector<std::uint8_t> preview_of(const Image& image) {
  // Enough to see whether lines are straight and whole, in some 30 kB.
  constexpr double longest_side = 480;
  constexpr int quality = 60;
  const double scale = std::min(1.0, longest_side / std::max(image.width(), image.height()));
  const auto scaled = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
  const Download small(resize(eight_bit(over_white(image)),
                              {scaled(image.width()), scaled(image.height()), Filter::bilinear}));
  return io::compress_jpeg(small.pixels(), quality);
}

std::string figure_of(const std::vector<std::uint8_t>& jpeg, std::string_view caption) {
  if (jpeg.empty()) return {};
  return fmt::format(
      R"(<figure><img alt="{0}" src="data:image/jpeg;base64,{1}"><figcaption>{0}</figcaption></figure>)",
      caption, base64(jpeg));
}

std::string fact_row(std::string_view step, std::string_view found, bool is_doubt = false) {
  return fmt::format("<dt>{}</dt><dd{}>{}</dd>", step, is_doubt ? R"( class="doubt")" : "", found);
}

std::string step_row(std::string_view step, Finding finding, std::string_view done,
                     std::string_view not_needed) {
  if (finding == Finding::not_asked) return {};
  if (finding == Finding::unsure) return fact_row(step, "unsure, so left alone", true);
  return fact_row(step, finding == Finding::done ? done : not_needed);
}

std::string fact_rows(const PageFacts& facts) {
  std::string rows = step_row("Crop", facts.crop, "sheet cut out", "nothing around the sheet");
  rows += step_row("Upright", facts.upright, fmt::format("turned by {}°", facts.turned), "already");
  rows +=
      step_row("Split", facts.split,
               facts.half == Half::left ? "left half of a spread" : "right half of a spread", "not a spread");
  rows += step_row("Dewarp", facts.dewarp, fmt::format("flattened a bend of {:.0f} pixels", facts.bend),
                   "flat already");
  rows += step_row("Blank", facts.drop_blank, "yes, so left out", "no");
  if (facts.skew) {
    const std::optional<double> degrees = facts.skew->degrees;
    rows += fact_row("Tilt", degrees ? fmt::format("{:.2f}°", *degrees) : "no lines of text found", !degrees);
  }
  if (facts.resolution)
    rows += fact_row("Resolution", fmt::format("{:.0f} dpi{}", facts.resolution->x,
                                               facts.resolution_assumed ? ", assumed" : ""));
  if (facts.picture_lost) rows += fact_row("Picture", "ruined by black and white", true);
  if (facts.marks_dropped > 0)
    rows += fact_row("Faint marks", fmt::format("{} dropped", facts.marks_dropped), true);
  return rows;
}

const CardGroup& group_of(const ScannedPage& page) {
  const auto& [failed, doubtful, blank, sure] = card_groups;
  if (!page.error.empty()) return failed;
  if (page.facts.is_doubtful()) return doubtful;
  return page.facts.drop_blank == Finding::done ? blank : sure;
}

}  // namespace

Previews previews_of(const Image& before, const Image& after) {
  return {preview_of(before), preview_of(after)};
}

std::string card_start(const CardGroup& group) {
  return fmt::format(R"(<article class="{}">)", group.name);
}

std::string review_card(const ScannedPage& page, const Previews& previews) {
  std::string rows =
      page.error.empty() ? fact_rows(page.facts) : fact_row("Error", html_text(page.error), true);
  if (rows.empty() && previews.after.empty()) rows = fact_row("Not a scan", "copied as it is");
  return fmt::format("{}<h3><bdi>{}</bdi>, page {}</h3>{}{}<dl>{}</dl></article>\n",
                     card_start(group_of(page)), html_text(page.file.string()), page.page,
                     figure_of(previews.before, "Before"), figure_of(previews.after, "After"), rows);
}

}  // namespace pixkiln::jobs
