#include "jobs/scan_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "jobs/page_writer.hpp"
#include "ops/page/clean_page.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::jobs {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code shows_when_opened;
  return fs::is_directory(path, shows_when_opened);
}

// What looks like an image or is named like one, so that a damaged page is reported and not passed over.
// The output of an earlier run is no page.
std::vector<fs::path> images_in(const fs::path& folder, const fs::path& output) {
  std::vector<fs::path> images;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path& path = entry.path();
    if (path.filename().string().starts_with('.') || is_folder(path)) continue;
    if (std::error_code absent; fs::equivalent(path, output, absent)) continue;
    // A PDF there is more likely an earlier result than a page.
    const bool named_like_one = file_type(path).value_or(FileType::pdf) != FileType::pdf;
    if (named_like_one || io::is_image_file(path)) images.push_back(path);
  }
  if (error) throw FileError(fmt::format("{}: cannot open: {}", folder.string(), error.message()));
  if (images.empty())
    throw FileError(fmt::format("{}: the folder has no TIFF, PNG, JPEG, EXR or PNM file", folder.string()));
  // page2 comes before page10.
  std::sort(images.begin(), images.end(), [](const fs::path& a, const fs::path& b) {
    const int order = strverscmp(lowercase(a.string()).c_str(), lowercase(b.string()).c_str());
    return order != 0 ? order < 0 : a < b;
  });
  return images;
}

std::vector<Document> one_document_each(const std::vector<fs::path>& files, const fs::path& folder) {
  std::vector<Document> documents;
  std::map<fs::path, fs::path> sources;
  for (const fs::path& file : files) {
    const fs::path output = folder / file.filename().replace_extension(".tif");
    if (const auto [earlier, fresh] = sources.emplace(output, file); !fresh) {
      throw ArgumentError(fmt::format("{} and {} would both become {}; rename one", earlier->second.string(),
                                      file.string(), output.string()));
    }
    if (std::error_code absent; fs::equivalent(file, output, absent)) {
      throw ArgumentError(
          fmt::format("{} would be replaced by its own result; choose another folder", file.string()));
    }
    documents.push_back({{file}, output});
  }
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw FileError(fmt::format("{}: cannot make the folder: {}", folder.string(), error.message()));
  return documents;
}

}  // namespace

bool is_batch(const fs::path& output) {
  return is_folder(output) || output.string().ends_with('/');
}

std::vector<Document> plan_scan(const std::vector<fs::path>& inputs, const fs::path& output,
                                const ScanOptions& options) {
  page::check_options(options.page);
  if (inputs.empty()) throw ArgumentError("scan: there are no inputs");
  std::vector<fs::path> files;
  for (const fs::path& input : inputs) {
    const std::vector<fs::path> found = is_folder(input) ? images_in(input, output) : std::vector{input};
    files.insert(files.end(), found.begin(), found.end());
  }
  std::vector<Document> documents =
      is_batch(output) ? one_document_each(files, output) : std::vector<Document>{{files, output}};
  if (options.skip_existing) {
    std::error_code counts_as_missing;
    std::erase_if(documents,
                  [&](const Document& each) { return fs::exists(each.output, counts_as_missing); });
  }
  return documents;
}

}  // namespace pixkiln::jobs
