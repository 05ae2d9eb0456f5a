// What happens to each page of `run` and `scan`. pages.cpp decides when, and on which thread.
#pragma once

#include <atomic>
#include <set>
#include <shared_mutex>
#include <variant>

#include "base/file_names.hpp"
#include "files/page_writer.hpp"
#include "io/image_file.hpp"
#include "jobs/pages.hpp"
#include "jobs/tracker.hpp"

namespace pixkiln::jobs {

/// All count from 0.
struct PagePlace {
  std::size_t document = 0;
  std::size_t input = 0;
  int number = 0;
};

struct Page : PagePlace {
  /// Among all pages of the job.
  std::size_t turn = 0;
  int pages_in_file = 1;
  bool ends_document = false;
  /// Each stage leaves what the next one needs. A page that was given up has nothing.
  std::variant<std::monostate, io::ImageFile, HostImage, files::DownloadedPage, files::ReadyPage> content{};
  std::size_t decoded_bytes = 0;
  PageFacts facts{};
  /// They wait for the page's turn, so that they come in order.
  std::vector<std::string> notices{};
  /// Why this page, and so its document, was given up.
  std::exception_ptr failure{};
  std::string error{};
};

using PagePtr = std::shared_ptr<Page>;

/// The stages in their order. All but next() and write() may run for several pages at once.
class PageStages {
 public:
  /// The arguments must outlive this.
  PageStages(const std::vector<Document>& documents, const PageWork& work, const Context& context,
             const JobControl& control);

  /// Null at the end, and while enough pages are under way.
  PagePtr next(std::size_t cores);
  void decode(Page& page);
  void await_driver(Page& page);
  void process(Page& page);
  void compress(Page& page);
  void write(Page& page);

  /// Known once a page has passed await_driver().
  [[nodiscard]] bool works_natively() const { return works_natively_; }
  [[nodiscard]] const JobReport& report() const { return tracker_.report(); }

 private:
  [[nodiscard]] const std::filesystem::path& path_of(const Page& page) const;
  [[nodiscard]] std::string name_of(const Page& page) const;
  [[nodiscard]] bool has_room(std::size_t cores) const;
  void open(Page& page);
  files::DownloadedPage make(Page& page, HostImage pixels) const;
  files::DownloadedPage make_in_batch(Page& page, HostImage pixels);
  void check_device() const;
  void check_not_written(Page& page) const;

  /// Replaces the page's content by what `work` makes of it.
  template <typename Content, typename Work>
  void advance(Page& page, Tracker::Stage stage, Work work);
  /// Gives the page up if `work` fails.
  template <typename Work>
  void attempt(Page& page, Work work) const;

  const std::vector<Document>& documents_;
  const PageWork& work_;
  const Context& context_;
  Tracker tracker_;
  std::vector<files::PageWriter> writers_;
  /// Counts one for each file that has not been opened yet.
  std::atomic<std::int64_t> expected_pages_ = 0;
  PagePlace next_;
  std::optional<io::ImageFile> open_file_;
  std::optional<std::size_t> failed_document_;
  std::set<FileIdentity> outputs_written_;
  std::string last_notice_;
  /// Pages share the device. One that failed has it to itself for a second try.
  mutable std::shared_mutex device_use_;

  std::size_t started_ = 0;
  std::atomic<std::size_t> decoded_ = 0;
  std::atomic<std::size_t> written_ = 0;
  std::atomic<std::size_t> held_bytes_ = 0;
  std::atomic<bool> runs_ahead_ = true;
  std::atomic<bool> works_natively_ = false;
};

}  // namespace pixkiln::jobs
