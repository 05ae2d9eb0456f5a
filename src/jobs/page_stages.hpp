// What happens to each page of `run` and `scan`. pages.cpp decides when, and on which thread.
#pragma once

#include <atomic>
#include <map>
#include <set>
#include <shared_mutex>

#include "base/file_names.hpp"
#include "jobs/page.hpp"
#include "jobs/pages.hpp"
#include "jobs/tracker.hpp"

namespace pixkiln::jobs {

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
  void write(Page& arrived);

  /// Known once a page has passed await_driver().
  [[nodiscard]] bool works_natively() const { return works_natively_; }
  [[nodiscard]] const JobReport& report() const { return tracker_.report(); }

 private:
  [[nodiscard]] const std::filesystem::path& path_of(const Page& page) const;
  [[nodiscard]] std::string name_of(const Page& page) const;
  [[nodiscard]] bool has_room(std::size_t cores) const;
  void open(Page& page);
  [[nodiscard]] bool is_pdf_to_pdf(const Page& page) const;
  [[nodiscard]] HostImage pixels_of(const Page& page, const io::ImageFile& file) const;
  void copy_or_drop(Page& page) const;
  void make(Page& page, const Image& before) const;
  void make_in_batch(Page& page, const PageOnItsWay& content);
  PageResult fetch(Page& page, const page::RenderedPage& made, const Shape& input,
                   const std::optional<Resolution>& stated) const;
  void check_device() const;
  void check_room_for_spread(const Page& page) const;
  void check_not_written(Page& page) const;
  void share_estimate(const Page& page, PageResult& result);
  void tell_of(Page& page);
  void add_results(Page& page);
  void end_document(Page& page);
  void abandon_document(const Page& page);

  /// Hands `work` the page's content, if that is of this kind.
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
  /// For each document, whether it is a PDF that holds more than images.
  std::vector<bool> assembles_;
  /// Counts one for each file that has not been opened yet.
  std::atomic<std::int64_t> expected_pages_ = 0;
  PagePlace next_;
  std::optional<io::ImageFile> open_file_;
  std::optional<std::size_t> failed_document_;
  std::set<FileIdentity> outputs_written_;
  /// The resolution that is assumed in the document being written, by the sides of the input.
  std::map<std::pair<int, int>, Resolution> estimates_;
  /// The notices about the file being written. Its pages mostly have the same to say.
  std::set<std::string> told_;
  /// Both so far, in the document being written.
  std::size_t pages_kept_ = 0;
  std::size_t pdfs_joined_ = 0;
  /// Pages share the device. One that failed has it to itself for a second try.
  mutable std::shared_mutex device_use_;

  CodedPages coded_pages_;
  std::size_t started_ = 0;
  std::atomic<std::size_t> decoded_ = 0;
  std::atomic<std::size_t> written_ = 0;
  std::atomic<std::size_t> held_bytes_ = 0;
  std::atomic<bool> runs_ahead_ = true;
  std::atomic<bool> may_decode_on_device_ = true;
  std::atomic<bool> works_natively_ = false;
};

}  // namespace pixkiln::jobs
