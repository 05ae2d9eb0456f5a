#include "base/cores.hpp"
#include "bench/workloads.hpp"
#include "files/prepared_page.hpp"
#include "tests/reference/jpeg_files.hpp"

namespace pixkiln::bench {
namespace {

constexpr Shape colour_page{2480, 3508, 3};
constexpr std::size_t jpeg_batch = 32;
// It makes a file of 1.4 MB.
constexpr int page_quality = 75;

// Text on tinted paper, with a scanner's grain.
HostImage scanned_in_colour() {
  const HostImage page = reference::page({colour_page.width, colour_page.height}, 1);
  const HostImage grain = reference::noise({colour_page.width, 509, 3}, 2);
  return reference::paint(colour_page, [&](int x, int y, int c) {
    return page.row(y)[x] * (15 - c) / 16 + grain.row(y % 509)[3 * x + c] / 32;
  });
}

Workload jpeg_workload(const reference::JpegKind& kind, const Context& context) {
  const auto content =
      std::make_shared<std::vector<std::uint8_t>>(reference::jpeg_file(scanned_in_colour().view(), kind));
  require_equal(decode(*content, context), ImageReader(*content, "the page").decode().view());
  const auto decode_batch = [content, context](std::size_t) {
    std::vector<std::optional<files::PreparedPage>> pages(jpeg_batch);
    std::vector<files::PreparedPage*> together(jpeg_batch);
    share_out(jpeg_batch, [&](std::size_t i) {
      const io::ImageFile file("the page", io::Input::borrowing(*content));
      together[i] =
          files::decodes_jpeg(context) ? &pages[i].emplace(file, 0) : &pages[i].emplace(file.decode(0));
    });
    files::PreparedPage::decode_together(together, context);
    for (files::PreparedPage* page : together) std::move(*page).to_device(context).evaluate();
  };
  return {.start = decode_batch, .bytes = content->size() + bytes_of(colour_page), .items = jpeg_batch};
}

}  // namespace

std::vector<Case> jpeg_cases() {
  const auto of_kind = [](const reference::JpegKind& kind) {
    return [kind](const Context& context) { return jpeg_workload(kind, context); };
  };
  return {{"jpeg", "a 4:2:0 JPEG of 2480x3508 and 1.4 MB from host bytes, in batches of 32",
           of_kind({.quality = page_quality})},
          {"jpeg-restarts", "as jpeg, with a restart marker in each row",
           of_kind({.quality = page_quality, .restart_mcus = 155}), no_cliff_from("jpeg")}};
}

}  // namespace pixkiln::bench
