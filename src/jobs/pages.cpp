#include "jobs/pages.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "jobs/page_writer.hpp"
#include "jobs/tracker.hpp"

namespace pixkiln {
namespace jobs {
namespace {

struct Page {
  std::size_t document = 0;
  std::size_t input = 0;
  int number = 0;
  bool ends_document = false;
  std::optional<ImageReader> reader{};
  std::optional<ReadyPage> ready{};
  PageFacts facts{};
  /// Why this page, and so its document, was given up.
  std::exception_ptr failure{};
  std::string error{};
};

class Pipeline {
 public:
  Pipeline(const std::vector<Document>& documents, const PageWork& work, const JobControl& control)
      : documents_(documents), work_(work), tracker_(control) {
    for (const Document& document : documents) {
      const PageWriter& writer = writers_.emplace_back(document.output, WriteOptions{});
      if (document.inputs.size() > 1) writer.require_pages();
      expected_pages_ += std::ssize(document.inputs);
    }
  }

  [[nodiscard]] bool has_next() const { return next_.document < documents_.size(); }

  Page next() {
    if (next_.number == 0) {
      attempt(next_, [&] {
        next_.reader.emplace(tracker_.timed(Tracker::decode, [&] { return ImageReader(path_of(next_)); }));
      });
    }
    const int pages = next_.reader ? next_.reader->pages() : 1;
    if (next_.number == 0 && pages > 1) {
      writers_[next_.document].require_pages();
      expected_pages_ += pages - 1;
    }
    Page page = next_;
    if (++next_.number == pages) {
      page.ends_document = page.input + 1 == documents_[page.document].inputs.size();
      next_ = page.ends_document ? Page{page.document + 1} : Page{page.document, page.input + 1};
    }
    return page;
  }

  void prepare(Page& page, const Context& context) {
    if (!page.reader) return;
    const PageWriter& writer = writers_[page.document];
    attempt(page, [&] {
      HostImage pixels = tracker_.timed(Tracker::decode, [&] { return page.reader->decode(page.number); });
      DownloadedPage result = tracker_.timed(Tracker::device, [&] {
        const CleanPage made = work_.process(upload(std::move(pixels), context));
        page.facts = made.facts;
        return writer.fetch(made.image);
      });
      page.ready = tracker_.timed(Tracker::encode, [&] { return writer.compress(std::move(result)); });
    });
  }

  void write(const Page& page) {
    PageWriter& writer = writers_[page.document];
    if (failed_document_ == page.document) return;
    if (work_.done) work_.done({path_of(page), page.number + 1, page.facts, page.error});
    if (page.failure) {
      if (work_.on_bad_file == OnBadFile::stop) std::rethrow_exception(page.failure);
      failed_document_ = page.document;
      writer.discard();
      return tracker_.add_failure(page.error);
    }
    tracker_.timed(Tracker::encode, [&] {
      writer.add(*page.ready);
      if (page.ends_document) writer.commit();
    });
    tracker_.count_item(expected_pages_);
  }

  [[nodiscard]] const JobReport& report() const { return tracker_.report(); }

 private:
  [[nodiscard]] const std::filesystem::path& path_of(const Page& page) const {
    return documents_[page.document].inputs[page.input];
  }

  template <typename Work>
  void attempt(Page& page, Work work) const {
    try {
      work();
    } catch (const FileError& error) {
      page.failure = std::current_exception();
      page.error = error.what();
    } catch (const ArgumentError& error) {
      page.failure = std::current_exception();
      page.error = fmt::format("{}: {}", path_of(page).string(), error.what());
    }
  }

  const std::vector<Document>& documents_;
  const PageWork& work_;
  Tracker tracker_;
  std::vector<PageWriter> writers_;
  /// Counts one for each file that has not been opened yet.
  std::atomic<std::int64_t> expected_pages_ = 0;
  Page next_;
  std::optional<std::size_t> failed_document_;
};

}  // namespace

JobReport process_pages(const std::vector<Document>& documents, const PageWork& work, const Context& context,
                        const JobControl& control) {
  Pipeline pipeline(documents, work, control);
  const auto next = [&](tbb::flow_control& flow) {
    if (pipeline.has_next()) return pipeline.next();
    flow.stop();
    return Page{};
  };
  const auto prepare = [&](Page page) {
    // Without this, a thread that waits for its page's strips would start another page on top of it.
    tbb::this_task_arena::isolate([&] { pipeline.prepare(page, context); });
    return page;
  };
  tbb::parallel_pipeline(2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                         tbb::make_filter<void, Page>(tbb::filter_mode::serial_in_order, next) &
                             tbb::make_filter<Page, Page>(tbb::filter_mode::parallel, prepare) &
                             tbb::make_filter<Page, void>(tbb::filter_mode::serial_in_order,
                                                          [&](const Page& page) { pipeline.write(page); }));
  return pipeline.report();
}

}  // namespace jobs

JobReport run(const std::filesystem::path& input, const std::vector<ImageFunction>& operations,
              const std::filesystem::path& output, const Context& context, const JobControl& control) {
  const auto process = [&](Image image) {
    for (const ImageFunction& operation : operations) image = operation(image);
    return CleanPage{image, {}};
  };
  return jobs::process_pages({{{input}, output}}, {process}, context, control);
}

}  // namespace pixkiln
