// The jobs' options, each declared once. The command's flags and Python's keywords are derived from these.
#pragma once

#include <variant>

#include "base/declared_options.hpp"
#include "pixkiln/panorama.hpp"
#include "pixkiln/scan.hpp"
#include "pixkiln/video.hpp"

namespace pixkiln::jobs {

const DeclaredOptions<ScanOptions>& scan_options();
const DeclaredOptions<VideoOptions>& video_options();
const DeclaredOptions<BlendOptions>& blend_options();
const DeclaredOptions<WriteOptions>& write_options();

/// One thing that clean_page() found out. It is a key of `scan --report`, and a field of Python's ScannedPage
/// and CleanPage.
struct PageFact {
  /// Nothing, for what was not found or not looked for.
  using Value = std::variant<std::monostate, bool, int, double, std::string_view>;

  std::string_view name;
  std::string_view python_type;
  Value (*of)(const PageFacts& facts);
  /// Programs unpack those two tuples, so a fact that came after the release is only an attribute of them.
  bool in_tuples = false;
};

/// In the order of the report.
const std::vector<PageFact>& page_facts();

}  // namespace pixkiln::jobs
