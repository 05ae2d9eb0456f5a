#include "jobs/scan_inputs.hpp"

#include <algorithm>

#include "base/file_names.hpp"
#include "io/formats.hpp"
#include "io/pdf_assembler.hpp"
#include "io/pdf_decoder.hpp"

namespace pixkiln::jobs {
namespace {

namespace fs = std::filesystem;

// A file that is named like an image counts whatever it holds, so that a damaged page is an error.
bool is_page_file(const fs::path& path) {
  const io::Format* named = io::format_of_extension(path);
  return (named != nullptr && named->open != nullptr) || io::is_image_file(path);
}

std::string why_no_page(const fs::path& path) {
  if (std::string why = io::is_pdf(path) ? io::why_pdfs_are_unreadable() : ""; !why.empty()) return why;
  if (is_page_file(path)) return "";
  if (std::error_code unknown; fs::is_regular_file(path, unknown) && !is_readable(path))
    return "it may not be read";
  return io::why_unreadable(io::format_of_file(path));
}

std::string why_no_hidden_page(const fs::path& path) {
  const io::Format* format = io::format_of_file(path);
  if (format == nullptr) return "";
  return format->open != nullptr ? std::string(batch::only_hidden) : io::why_unreadable(format);
}

// A PDF or a file of several pages. Anything else might be the only copy of a page.
bool looks_like_a_result(const fs::path& output) try {
  const io::Format* format = io::format_of_file(output);
  if (format == nullptr || !format->writes_pages()) return false;
  return format->capacity.true_size || io::ImageFile(output).pages() > 1;
} catch (const FileError&) {
  return false;
}

// Another program's PDF is an original if the caller names it as an input, or if it is one of several PDFs.
bool is_original_pdf(const fs::path& output, const std::vector<fs::path>& inputs, const ScanInputs& found) {
  if (!io::is_pdf(output) || io::is_own_pdf(output)) return false;
  const auto is_output = [&](const fs::path& file) { return FileIdentity(file) == FileIdentity(output); };
  return std::ranges::any_of(inputs, is_output) || std::ranges::count_if(found.files, io::is_pdf) > 1;
}

void leave_out_earlier_result(const fs::path& output, const std::vector<fs::path>& inputs,
                              ScanInputs& found) {
  std::error_code absent;
  if (fs::file_size(output, absent) != 0 && !looks_like_a_result(output)) return;
  if (is_original_pdf(output, inputs, found)) return;
  const auto is_output = [result = FileIdentity(output)](const fs::path& file) {
    return FileIdentity(file) == result;
  };
  // That converts one file in place.
  if (std::ranges::all_of(found.files, is_output)) return;
  const std::size_t count =
      std::erase_if(found.files, is_output) +
      std::erase_if(found.passed_over, [&](const PassedOver& entry) { return is_output(entry.file); });
  if (count > 0) found.passed_over.push_back({output, "it is the output, and looks like an earlier result"});
}

}  // namespace

ScanInputs find_inputs(const std::vector<fs::path>& inputs, const fs::path& output) {
  ScanInputs found = batch::list_inputs(
      inputs, output, {"pages", io::readable_formats() + " file", why_no_page, why_no_hidden_page});
  leave_out_earlier_result(output, inputs, found);
  return found;
}

}  // namespace pixkiln::jobs
