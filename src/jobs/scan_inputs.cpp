#include "jobs/scan_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/file_names.hpp"
#include "io/formats.hpp"
#include "io/image_file.hpp"

namespace pixkiln::jobs {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_in_order(const fs::path& folder) try {
  std::vector<fs::path> entries(fs::directory_iterator{folder}, fs::directory_iterator{});
  std::ranges::sort(entries, precedes_naturally);
  return entries;
} catch (const fs::filesystem_error& error) {
  throw FileError(fmt::format("{}: cannot open: {}", folder.string(), error.code().message()));
}

// A file that is named like an image counts whatever it holds, so that a damaged page is an error.
bool is_page_file(const fs::path& path) {
  const io::Format* named = io::format_of_extension(path);
  return (named != nullptr && named->open != nullptr) || io::is_image_file(path);
}

std::string why_no_page(const fs::path& path) {
  if (std::error_code unknown; fs::is_regular_file(path, unknown) && !is_readable(path))
    return "it may not be read";
  return io::why_unreadable(io::format_of_file(path));
}

void add_folder(const fs::path& folder, ScanInputs& found) {
  const std::size_t files_before = found.files.size();
  const std::size_t passed_before = found.passed_over.size();
  for (const fs::path& path : entries_in_order(folder)) {
    if (path.filename().native().starts_with('.')) {
      // The rest is what file managers and other programs keep for themselves.
      const io::Format* format = io::format_of_file(path);
      if (format == nullptr) continue;
      found.passed_over.push_back(
          {path, format->open != nullptr ? "it is hidden; give it as an input, or take the dot off its name"
                                         : io::why_unreadable(format)});
    } else if (is_folder(path)) {
      found.passed_over.push_back({path, "it is a folder; give it as an input to take its pages"});
    } else if (is_page_file(path)) {
      found.files.push_back(path);
    } else {
      found.passed_over.push_back({path, why_no_page(path)});
    }
  }
  if (found.files.size() > files_before) return;
  std::string message = fmt::format("{}: the folder has no {} file", folder.string(), io::readable_formats());
  for (const auto& [file, reason] : std::span(found.passed_over).subspan(passed_before))
    message += fmt::format("\n  {}: {}", file.string(), reason);
  throw FileError(message);
}

// A PDF or a file of several pages. Anything else might be the only copy of a page.
bool looks_like_a_result(const fs::path& output) try {
  const io::Format* format = io::format_of_file(output);
  if (format == nullptr || !format->writes_pages()) return false;
  return format->capacity.true_size || io::ImageFile(output).pages() > 1;
} catch (const FileError&) {
  return false;
}

void leave_out_earlier_result(const fs::path& output, ScanInputs& found) {
  std::error_code absent;
  if (fs::file_size(output, absent) != 0 && !looks_like_a_result(output)) return;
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
  ScanInputs found;
  for (const fs::path& input : inputs)
    is_folder(input) ? add_folder(input, found) : found.files.push_back(input);
  if (!found.passed_over.empty()) {
    // What the caller named is not passed over, though it also lies in one of the folders.
    std::set<FileIdentity> named(inputs.begin(), inputs.end());
    if (is_folder(output)) named.emplace(output);
    std::erase_if(found.passed_over,
                  [&](const PassedOver& entry) { return named.contains(FileIdentity(entry.file)); });
  }
  leave_out_earlier_result(output, found);
  return found;
}

}  // namespace pixkiln::jobs
