// Scans and photos of pages, made ready for OCR.
#pragma once

#include "pixkiln/jobs.hpp"
#include "pixkiln/page.hpp"

#pragma GCC visibility push(default)
namespace pixkiln {

struct ScannedPage {
  std::filesystem::path file;
  /// Within the file, from 1.
  int page = 1;
  PageFacts facts{};
  /// Why the page was given up, or empty.
  std::string error{};
};

struct ScanOptions {
  PageOptions page{};
  /// Leaves an output that is there already, and does not read its inputs.
  bool skip_existing = false;
  /// Called in order, from any of the job's threads: once for each page, also for one that is dropped or
  /// copied, and twice for a spread that is split.
  std::function<void(const ScannedPage&)> on_page{};
  /// Tesseract's languages, such as "eng+deu", in which to read an invisible text layer. The output must be a
  /// PDF, or a folder, which then gets PDFs. Empty for none.
  std::string ocr{};
  /// An HTML file that shows each page before and after, and what each step found. Doubtful pages come first.
  /// It appears when the job has ended without an error. With `skip_existing` its earlier pages stay.
  std::filesystem::path review{};

  /// A structured binding takes the members up to `on_page`, however many follow them.
  template <std::size_t index, typename Self>
  requires std::is_same_v<std::remove_cvref_t<Self>, ScanOptions>
  friend constexpr decltype(auto) get(Self&& self) {
    // NOLINTBEGIN(bugprone-use-after-move): each takes another member.
    return std::get<index>(std::forward_as_tuple(std::forward<Self>(self).page,
                                                 std::forward<Self>(self).skip_existing,
                                                 std::forward<Self>(self).on_page));
    // NOLINTEND(bugprone-use-after-move)
  }
};

/// clean_pages() of every page. An input is a file, or a folder of them. The output is one file with all
/// pages in order or, if it is a folder or ends in a slash, a TIFF in it for each input file.
/// All names are checked before any work. An output that is one of several inputs is an ArgumentError, unless
/// it looks like an earlier result. That, and whatever else a folder holds, gets a notice and is in the
/// report. From PDF to PDF, only scanned pages are cleaned, and the rest of the document stays.
/// A file is not written if all its pages are dropped, which outside a batch is a FileError.
JobReport scan(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
               const ScanOptions& options = {}, const Context& context = Context::standard(),
               const JobControl& control = {});

}  // namespace pixkiln
#pragma GCC visibility pop

template <>
struct std::tuple_size<pixkiln::ScanOptions> : std::integral_constant<std::size_t, 3> {};

template <std::size_t index>
struct std::tuple_element<index, pixkiln::ScanOptions> {
  using type = std::remove_reference_t<decltype(get<index>(std::declval<pixkiln::ScanOptions&>()))>;
};
