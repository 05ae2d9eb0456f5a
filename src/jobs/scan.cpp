#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "jobs/page_writer.hpp"
#include "jobs/pages.hpp"
#include "ops/page/clean_page.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/scan.hpp"

namespace pixkiln {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code shows_when_opened;
  return fs::is_directory(path, shows_when_opened);
}

// What looks like an image or is named like one, so that a damaged page is reported and not passed over.
std::vector<fs::path> images_in(const fs::path& folder) {
  std::vector<fs::path> images;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path& path = entry.path();
    if (path.filename().string().starts_with('.') || is_folder(path)) continue;
    // A PDF there is more likely an earlier result than a page.
    const bool named_like_one = jobs::file_type(path).value_or(jobs::FileType::pdf) != jobs::FileType::pdf;
    if (named_like_one || io::is_image_file(path)) images.push_back(path);
  }
  if (error) throw FileError(fmt::format("{}: cannot open: {}", folder.string(), error.message()));
  if (images.empty())
    throw FileError(fmt::format("{}: the folder has no TIFF, PNG, JPEG or PNM file", folder.string()));
  // page2 comes before page10.
  std::sort(images.begin(), images.end(), [](const fs::path& a, const fs::path& b) {
    const int order = strverscmp(lowercase(a.string()).c_str(), lowercase(b.string()).c_str());
    return order != 0 ? order < 0 : a < b;
  });
  return images;
}

std::vector<jobs::Document> one_document_each(const std::vector<fs::path>& files, const fs::path& folder) {
  std::vector<jobs::Document> documents;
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

// Says what the user would not expect. A resolution is named once, since a whole batch may lack it.
class PageNotices {
 public:
  explicit PageNotices(const JobControl& control) : control_(control) {}

  void consider(const ScannedPage& page) {
    if (!control_.notice || !page.error.empty()) return;
    const auto& [resolution, assumed, skew] = page.facts;
    const std::string place = page.file.string() + (page.page > 1 ? fmt::format(", page {}", page.page) : "");
    if (assumed && resolutions_.insert(resolution->x).second) {
      control_.notice(
          fmt::format("{}: no plausible resolution is stated, so {} dpi is assumed; --dpi sets it", place,
                      resolution->x));
    }
    if (skew && !skew->degrees)
      control_.notice(
          fmt::format("{}: not straightened: no lines of text lie within the range of 15 degrees", place));
  }

 private:
  const JobControl& control_;
  std::set<double> resolutions_;
};

}  // namespace

JobReport scan(const std::vector<fs::path>& inputs, const fs::path& output, const ScanOptions& options,
               const Context& context, const JobControl& control) {
  page::check_options(options.page);
  if (inputs.empty()) throw ArgumentError("scan: there are no inputs");
  std::vector<fs::path> files;
  for (const fs::path& input : inputs) {
    const std::vector<fs::path> found = is_folder(input) ? images_in(input) : std::vector{input};
    files.insert(files.end(), found.begin(), found.end());
  }
  const bool batch = is_folder(output) || output.string().ends_with('/');
  std::vector<jobs::Document> documents =
      batch ? one_document_each(files, output) : std::vector<jobs::Document>{{files, output}};
  if (options.skip_existing) {
    std::error_code counts_as_missing;
    std::erase_if(documents,
                  [&](const jobs::Document& each) { return fs::exists(each.output, counts_as_missing); });
  }
  PageNotices notices(control);
  const auto done = [&](const ScannedPage& page) {
    notices.consider(page);
    if (options.on_page) options.on_page(page);
  };
  return jobs::process_pages(documents,
                             {[&](const Image& image) { return clean_page(image, options.page); }, done,
                              batch ? jobs::OnBadFile::skip_document : jobs::OnBadFile::stop},
                             context, control);
}

}  // namespace pixkiln
