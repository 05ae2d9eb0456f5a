#include "jobs/pages.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/flow_graph.h>

#include "jobs/own_threads.hpp"
#include "jobs/page_writer.hpp"
#include "jobs/tracker.hpp"

namespace pixkiln {
namespace jobs {
namespace {

// A page waits for the device several times, and the others fill those gaps. More would only take memory, and
// cores: NVIDIA's driver spins while it waits.
constexpr std::size_t pages_on_device = 4;
// Of pages that are decoded while the driver starts, or a GPU catches up.
constexpr std::size_t most_bytes_ahead = std::size_t{1} << 30;

struct PagePlace {
  std::size_t document = 0;
  std::size_t input = 0;
  int number = 0;
  bool ends_document = false;
};

struct Page : PagePlace {
  /// Among all pages of the job.
  std::size_t turn = 0;
  int pages_in_file = 1;
  /// Each stage leaves what the next one needs. A page that was given up has nothing.
  std::variant<std::monostate, ImageReader, HostImage, DownloadedPage, ReadyPage> content{};
  std::size_t decoded_bytes = 0;
  PageFacts facts{};
  /// Why this page, and so its document, was given up.
  std::exception_ptr failure{};
  std::string error{};
};

using PagePtr = std::shared_ptr<Page>;

// What happens to a page, in order. All but next() and write() may run for several pages at once.
class PageStages {
 public:
  PageStages(const std::vector<Document>& documents, const PageWork& work, const Context& context,
             const JobControl& control)
      : documents_(documents), work_(work), context_(context), tracker_(control) {
    for (const Document& document : documents) {
      const PageWriter& writer = writers_.emplace_back(document.output, WriteOptions{});
      if (document.inputs.size() > 1) writer.require_pages();
      expected_pages_ += std::ssize(document.inputs);
    }
  }

  /// Null at the end, and while enough pages are under way.
  PagePtr next(std::size_t cores) {
    const bool room = started_ - written_ < 2 * cores ||
                      (runs_ahead_ && started_ - decoded_ < 2 * cores && held_bytes_ < most_bytes_ahead);
    if (!room || next_.document == documents_.size()) return nullptr;
    auto page = std::make_shared<Page>(Page{next_, started_++});
    if (next_.number == 0) open(*page);
    if (reader_) {
      page->content = *reader_;
      page->pages_in_file = reader_->pages();
    }
    if (++next_.number == page->pages_in_file) {
      reader_.reset();
      page->ends_document = page->input + 1 == documents_[page->document].inputs.size();
      next_ =
          page->ends_document ? PagePlace{page->document + 1} : PagePlace{page->document, page->input + 1};
    }
    return page;
  }

  void decode(Page& page) {
    advance<ImageReader>(page, Tracker::decode, [&](const ImageReader& reader) {
      HostImage pixels = reader.decode(page.number);
      held_bytes_ += page.decoded_bytes = pixels.stride() * pixels.shape().height;
      return pixels;
    });
    ++decoded_;
  }

  void await_driver(Page& page) {
    if (page.failure) return;
    attempt(page, [&] { tracker_.await_driver(context_); });
    // A device that is these same cores gains nothing from a lead.
    if (!page.failure) runs_ahead_ = context_.device().type != DeviceType::cpu;
  }

  void process(Page& page) {
    advance<HostImage>(page, Tracker::device, [&](HostImage pixels) {
      const CleanPage made = work_.process(upload(std::move(pixels), context_));
      page.facts = made.facts;
      return writers_[page.document].fetch(made.image);
    });
  }

  void compress(Page& page) {
    advance<DownloadedPage>(page, Tracker::encode, [&](DownloadedPage result) {
      return writers_[page.document].compress(std::move(result));
    });
  }

  void write(Page& page) {
    const auto content = std::exchange(page.content, {});
    held_bytes_ -= page.decoded_bytes;
    ++written_;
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
      writer.open(page.pages_in_file * documents_[page.document].inputs.size());
      writer.add(std::get<ReadyPage>(content));
      if (page.ends_document) writer.commit();
    });
    tracker_.count_item(expected_pages_);
  }

  [[nodiscard]] const JobReport& report() const { return tracker_.report(); }

 private:
  [[nodiscard]] const std::filesystem::path& path_of(const Page& page) const {
    return documents_[page.document].inputs[page.input];
  }

  void open(Page& page) {
    attempt(page,
            [&] { reader_ = tracker_.timed(Tracker::decode, [&] { return ImageReader(path_of(page)); }); });
    if (!reader_ || reader_->pages() == 1) return;
    writers_[page.document].require_pages();
    expected_pages_ += reader_->pages() - 1;
  }

  template <typename Content, typename Work>
  void advance(Page& page, Tracker::Stage stage, Work work) {
    if (page.failure) return;
    attempt(page, [&] {
      tracker_.timed(stage, [&] { page.content = work(std::get<Content>(std::exchange(page.content, {}))); });
    });
  }

  template <typename Work>
  void attempt(Page& page, Work work) const {
    try {
      // Without this, a thread that waits for its page's strips would start another page on top of it.
      tbb::this_task_arena::isolate(work);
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
  const Context& context_;
  Tracker tracker_;
  std::vector<PageWriter> writers_;
  /// Counts one for each file that has not been opened yet.
  std::atomic<std::int64_t> expected_pages_ = 0;
  PagePlace next_;
  std::optional<ImageReader> reader_;
  std::optional<std::size_t> failed_document_;

  std::size_t started_ = 0;
  std::atomic<std::size_t> decoded_ = 0;
  std::atomic<std::size_t> written_ = 0;
  std::atomic<std::size_t> held_bytes_ = 0;
  std::atomic<bool> runs_ahead_ = true;
};

// A page that waits for a stage holds no thread, so the cores go on decoding. Later stages come first.
void run_stages(PageStages& stages) {
  namespace flow = tbb::flow;
  using Stage = flow::function_node<PagePtr, PagePtr>;
  const auto calling = [&](void (PageStages::*stage)(Page&)) {
    return [&stages, stage](const PagePtr& page) {
      (stages.*stage)(*page);
      return page;
    };
  };
  const std::size_t cores = tbb::this_task_arena::max_concurrency();
  flow::graph graph;
  Stage decode(graph, cores, calling(&PageStages::decode));
  Stage await_driver(graph, flow::serial, calling(&PageStages::await_driver), 2);
  Stage process(graph, pages_on_device, calling(&PageStages::process), 2);
  Stage compress(graph, cores, calling(&PageStages::compress), 1);
  flow::sequencer_node<PagePtr> in_order(graph, [](const PagePtr& page) { return page->turn; });
  Stage write(graph, flow::serial, calling(&PageStages::write), 3);
  Stage admit(
      graph, flow::serial,
      [&](const PagePtr&) {
        while (const PagePtr page = stages.next(cores)) decode.try_put(page);
        return PagePtr();
      },
      3);
  flow::make_edge(decode, await_driver);
  flow::make_edge(await_driver, process);
  flow::make_edge(process, compress);
  flow::make_edge(compress, in_order);
  flow::make_edge(in_order, write);
  flow::make_edge(decode, admit);
  flow::make_edge(write, admit);
  admit.try_put(nullptr);
  graph.wait_for_all();
}

}  // namespace

JobReport process_pages(const std::vector<Document>& documents, const PageWork& work, const Context& context,
                        const JobControl& control) {
  PageStages stages(documents, work, context, control);
  on_own_threads([&] { run_stages(stages); });
  return stages.report();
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
