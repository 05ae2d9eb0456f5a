// One page of a job's input, on its way through the stages.
#pragma once

#include <variant>

#include "files/page_writer.hpp"
#include "jobs/coded_pages.hpp"
#include "jobs/review_card.hpp"

namespace pixkiln::jobs {

/// All count from 0.
struct PagePlace {
  std::size_t document = 0;
  std::size_t input = 0;
  int number = 0;
};

/// What became of a page, or of one half of a spread.
struct PageResult {
  io::PdfEntry::Fate fate = io::PdfEntry::Fate::made;
  PageFacts facts{};
  /// Its pixels are no longer where they were, or the page has another size.
  bool moved = false;
  /// Only one that is `made` has any.
  std::variant<std::monostate, files::DownloadedPage, files::ReadyPage> pixels{};
  /// What OCR is to read, and then what it found.
  std::optional<Download> to_read{};
  std::string text{};
  Previews previews{};
};

struct Page : PagePlace {
  /// Among all pages of the job.
  std::size_t turn = 0;
  int pages_in_file = 1;
  bool ends_document = false;
  /// The file until the page is decoded, and then its pixels until they are processed.
  std::variant<std::monostate, io::ImageFile, PageOnItsWay> content{};
  /// One, or two for a spread. None before the page is processed.
  std::vector<PageResult> results{};
  /// Null unless the input is a PDF.
  std::shared_ptr<io::PdfInput> pdf{};
  io::PdfPageFacts pdf_facts{};
  std::size_t decoded_bytes = 0;
  /// In pixels, the shorter first.
  std::pair<int, int> input_sides{};
  /// They wait for the page's turn, so that they come in order.
  std::vector<std::string> notices{};
  /// Why this page, and so its document, was given up.
  std::exception_ptr failure{};
  std::string error{};
};

using PagePtr = std::shared_ptr<Page>;

}  // namespace pixkiln::jobs
