// A job runs on a thread of its own. The caller's takes Ctrl-C and makes all calls back into Python.
#include <atomic>
#include <future>
#include <mutex>

#include "base/limits.hpp"
#include "frames.hpp"
#include "io/pdf_assembler.hpp"
#include "jobs/fuse/options.hpp"
#include "jobs/options.hpp"
#include "jobs/scan_parts.hpp"
#include "jobs/scan_plan.hpp"
#include "keywords.hpp"
#include "ops/page/clean_page.hpp"

namespace pixkiln::python {
namespace {

namespace fs = std::filesystem;

nb::dict to_python(const PageFacts& facts) {
  nb::dict values;
  for (const jobs::PageFact& fact : jobs::page_facts()) values[nb::cast(fact.name)] = fact.of(facts);
  return values;
}

nb::list to_python(const std::vector<PassedOver>& passed_over) {
  nb::list entries;
  for (const auto& [file, reason] : passed_over) entries.append(nb::make_tuple(file, reason));
  return entries;
}

nb::dict describe_jobs() {
  nb::dict described;
  for (const OptionTable* table : std::initializer_list<const OptionTable*>{
           &page::declared_options(), &jobs::scan_options(), &jobs::video_options(), &jobs::blend_options(),
           &jobs::fuse_options(), &limit_options()})
    described[table->name.c_str()] = describe_options(*table);
  return described;
}

nb::list describe_page_facts() {
  nb::list described;
  for (const jobs::PageFact& fact : jobs::page_facts())
    described.append(nb::make_tuple(fact.name, fact.python_type, fact.in_tuples, fact.of({})));
  return described;
}

// `listener` has the methods progress(), notice() and page().
class WatchedJob {
 public:
  explicit WatchedJob(nb::object listener) : listener_(std::move(listener)) {}

  /// From any thread.
  void post(std::function<void(nb::handle listener)> event) {
    const std::scoped_lock lock(mutex_);
    events_.push_back(std::move(event));
  }

  nb::tuple run(const Context& context, const std::function<JobReport(const JobControl&)>& job) {
    std::ignore = context.runtime();
    const JobControl control{[this](std::int64_t done, std::int64_t total) {
                               post([=](nb::handle to) { to.attr("progress")(done, total); });
                             },
                             [this] { return cancelled_.load(); },
                             [this](const std::string& message) {
                               post([=](nb::handle to) { to.attr("notice")(decoded(message)); });
                             }};
    std::future<JobReport> running = std::async(std::launch::async, job, control);
    try {
      for (bool finished = false; !finished; deliver()) {
        const nb::gil_scoped_release unlocked;
        finished = running.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
      }
    } catch (...) {
      cancelled_ = true;
      const nb::gil_scoped_release unlocked;
      running.wait();
      throw;
    }
    const JobReport report = running.get();
    nb::list failures;
    for (const std::string& failure : report.failures) failures.append(decoded(failure));
    return nb::make_tuple(report.items, failures, to_python(report.passed_over));
  }

 private:
  void deliver() {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    decltype(events_) waiting;
    {
      const std::scoped_lock lock(mutex_);
      waiting.swap(events_);
    }
    for (const auto& event : waiting) event(listener_);
  }

  nb::object listener_;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  std::vector<std::function<void(nb::handle)>> events_;
};

template <auto Scan>
nb::tuple run_scan(const std::vector<fs::path>& inputs, const fs::path& output, const nb::dict& keywords,
                   const Context& context, nb::object listener) {
  WatchedJob job(std::move(listener));
  ScanOptions options = options_from(jobs::scan_options(), keywords);
  options.on_page = [&](const ScannedPage& page) {
    job.post([=](nb::handle to) {
      to.attr("page")(page.file, page.page, to_python(page.facts), decoded(page.error));
    });
  };
  return job.run(context,
                 [&](const JobControl& control) { return Scan(inputs, output, options, context, control); });
}

nb::tuple run_video(const std::vector<fs::path>& inputs, const fs::path& output, const nb::dict& keywords,
                    const Context& context, nb::object listener) {
  WatchedJob job(std::move(listener));
  VideoOptions options = options_from(jobs::video_options(), keywords);
  options.on_clip = [&](const FinishedClip& clip) {
    job.post([=](nb::handle to) {
      nb::list notices;
      for (const std::string& notice : clip.notices) notices.append(decoded(notice));
      to.attr("clip")(clip.file, clip.output, clip.frames, notices, decoded(clip.error));
    });
  };
  return job.run(
      context, [&](const JobControl& control) { return videos(inputs, output, options, context, control); });
}

// For blend and fuse.
template <auto Job, auto declared_options>
nb::tuple run_on_layers(const std::vector<std::pair<fs::path, std::optional<std::pair<int, int>>>>& placed,
                        const fs::path& output, const nb::dict& keywords, const Context& context,
                        nb::object listener) {
  std::vector<LayerFile> layers;
  layers.reserve(placed.size());
  for (const auto& [path, place] : placed)
    layers.push_back({path, place ? std::optional(Point{place->first, place->second}) : std::nullopt});
  const auto options = options_from(declared_options(), keywords);
  return WatchedJob(std::move(listener)).run(context, [&](const JobControl& control) {
    return Job(layers, output, options, context, control);
  });
}

nb::tuple clean_one_page(const Image& image, const nb::dict& keywords) {
  const PageOptions options = options_from(page::declared_options(), keywords);
  const CleanPage page = [&] {
    const nb::gil_scoped_release unlocked;
    return clean_page(image, options);
  }();
  return nb::make_tuple(page.image, to_python(page.facts));
}

nb::list clean_all_pages(const Image& image, const nb::dict& keywords) {
  const PageOptions options = options_from(page::declared_options(), keywords);
  const std::vector<CleanPage> pages = [&] {
    const nb::gil_scoped_release unlocked;
    return clean_pages(image, options);
  }();
  nb::list results;
  for (const CleanPage& page : pages) results.append(nb::make_tuple(page.image, to_python(page.facts)));
  return results;
}

// The files that a cluster has yet to do, what it passes over, and the notices about that. It needs no
// device.
nb::tuple plan_batch(const std::vector<fs::path>& inputs, const fs::path& output, const nb::dict& keywords,
                     const std::optional<fs::path>& report) {
  const ScanOptions options = options_from(jobs::scan_options(), keywords);
  jobs::ScanPlan plan;
  {
    const nb::gil_scoped_release unlocked;
    plan = jobs::plan_scan(inputs, output, options);
    if (!plan.batch) jobs::check_joining(output);
    if (report) jobs::check_report(plan, *report);
    // They are written last, so find out now whether they can be.
    if (!plan.batch && !plan.documents.empty()) const OutputFile trial(output);
    if (!plan.review.empty()) const OutputFile trial(plan.review);
  }
  nb::list files;
  for (const jobs::Document& document : plan.documents) {
    for (const fs::path& input : document.inputs) files.append(input);
  }
  nb::list notices;
  for (const PassedOver& entry : plan.passed_over) notices.append(decoded(jobs::notice_of(entry)));
  return nb::make_tuple(files, to_python(plan.passed_over), notices);
}

void join_reviews(const std::vector<fs::path>& parts, const std::vector<fs::path>& lost,
                  const std::string& why_lost, const fs::path& output, bool resumed) {
  jobs::Review review(output, resumed);
  for (const fs::path& part : parts) review.add_review(part);
  for (const fs::path& file : lost) review.add({.file = file, .error = why_lost});
  review.commit();
}

}  // namespace

void bind_jobs(nb::module_& module) {
  module.def("job_options", describe_jobs);
  module.def("page_facts", describe_page_facts);
  module.def("scan", run_scan<scan>);
  module.def("scan_part", run_scan<jobs::scan_part>);
  module.def("join_reviews", join_reviews, Unlocked());
  module.def("video", run_video);
  bind_frames(module);
  module.def("blend", run_on_layers<blend, jobs::blend_options>);
  module.def("fuse", run_on_layers<fuse, jobs::fuse_options>);
  module.def("clean_page", clean_one_page);
  module.def("clean_pages", clean_all_pages);
  module.def("join_pdfs", io::join_pdfs, nb::call_guard<nb::gil_scoped_release>());
  module.def("plan_batch", plan_batch, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace pixkiln::python
