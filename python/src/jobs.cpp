// A job runs on a thread of its own. The caller's takes Ctrl-C and makes all calls back into Python.
#include <atomic>
#include <future>
#include <mutex>

#include "base/limits.hpp"
#include "jobs/options.hpp"
#include "jobs/scan_plan.hpp"
#include "keywords.hpp"
#include "ops/page/clean_page.hpp"

namespace pixkiln::python {
namespace {

namespace fs = std::filesystem;

nb::list to_python(const PageFacts& facts) {
  nb::list values;
  for (const jobs::PageFact& fact : jobs::page_facts()) values.append(fact.of(facts));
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
           &limit_options()})
    described[table->name.c_str()] = describe_options(*table);
  return described;
}

nb::list describe_page_facts() {
  nb::list described;
  for (const jobs::PageFact& fact : jobs::page_facts())
    described.append(nb::make_tuple(fact.name, fact.python_type));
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
                 [&](const JobControl& control) { return scan(inputs, output, options, context, control); });
}

nb::tuple run_video(const fs::path& input, const fs::path& output, const nb::dict& keywords,
                    const Context& context, nb::object listener) {
  const VideoOptions options = options_from(jobs::video_options(), keywords);
  return WatchedJob(std::move(listener)).run(context, [&](const JobControl& control) {
    return video(input, output, options, context, control);
  });
}

nb::tuple run_blend(const std::vector<std::pair<fs::path, std::optional<std::pair<int, int>>>>& placed,
                    const fs::path& output, const nb::dict& keywords, const Context& context,
                    nb::object listener) {
  std::vector<LayerFile> layers;
  layers.reserve(placed.size());
  for (const auto& [path, place] : placed)
    layers.push_back({path, place ? std::optional(Point{place->first, place->second}) : std::nullopt});
  const BlendOptions options = options_from(jobs::blend_options(), keywords);
  return WatchedJob(std::move(listener)).run(context, [&](const JobControl& control) {
    return blend(layers, output, options, context, control);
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

// The files that a batch has yet to do, what it passes over, and the notices about that. It needs no device.
nb::tuple plan_batch(const std::vector<fs::path>& inputs, const fs::path& folder, const nb::dict& keywords,
                     const std::optional<fs::path>& report) {
  const ScanOptions options = options_from(jobs::scan_options(), keywords);
  jobs::ScanPlan plan;
  {
    const nb::gil_scoped_release unlocked;
    plan = jobs::plan_scan(inputs, folder / "", options);
    if (report) jobs::check_report(plan, *report);
  }
  nb::list files;
  for (const jobs::Document& document : plan.documents) files.append(document.inputs[0]);
  nb::list notices;
  for (const PassedOver& entry : plan.passed_over) notices.append(decoded(jobs::notice_of(entry)));
  return nb::make_tuple(files, to_python(plan.passed_over), notices);
}

}  // namespace

void bind_jobs(nb::module_& module) {
  module.def("job_options", describe_jobs);
  module.def("page_facts", describe_page_facts);
  module.def("scan", run_scan);
  module.def("video", run_video);
  module.def("blend", run_blend);
  module.def("clean_page", clean_one_page);
  module.def("plan_batch", plan_batch, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace pixkiln::python
