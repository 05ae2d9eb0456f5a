// The video job: one clip after another.
#include "pixkiln/video.hpp"

#include <fmt/format.h>

#include "jobs/clips/one_clip.hpp"
#include "jobs/clips/video_plan.hpp"
#include "jobs/scan_plan.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace jobs {
namespace {

// In a batch, each message must say which clip it is about.
std::string naming(const VideoPlan::Clip& clip, const std::string& message) {
  const std::string name = clip.input.string();
  return message.starts_with(name) ? message : fmt::format("{}: {}", name, message);
}

void add_to(JobReport& total, const JobReport& part) {
  total.items += part.items;
  total.stages.resize(part.stages.size());
  for (std::size_t i = 0; i < part.stages.size(); ++i)
    total.stages[i] = {part.stages[i].name, total.stages[i].seconds + part.stages[i].seconds};
}

void run_clip(const VideoPlan& plan, const VideoPlan::Clip& clip, const Context& context,
              const JobControl& control, JobReport& report) {
  FinishedClip outcome{clip.input, clip.output};
  JobControl own = control;
  own.notice = [&](const std::string& message) {
    outcome.notices.push_back(message);
    const bool is_named = !plan.batch || message.starts_with(clip.output.string());
    if (control.notice) control.notice(is_named ? message : naming(clip, message));
  };
  if (plan.clips.size() > 1 && control.progress)
    own.progress = [&](std::int64_t done, std::int64_t) { control.progress(report.items + done, 0); };
  std::exception_ptr failure;
  try {
    const JobReport part = convert_clip(clip.input, clip.output, plan.options, context, own);
    outcome.frames = part.items;
    add_to(report, part);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    outcome.error = error.what();
    failure = std::current_exception();
  } catch (const std::bad_alloc&) {
    outcome.error = "there is not enough memory";
    failure = std::current_exception();
  }
  if (plan.options.on_clip) plan.options.on_clip(outcome);
  if (!failure) return;
  if (!plan.batch) std::rethrow_exception(failure);
  report.failures.push_back(naming(clip, outcome.error));
}

}  // namespace

JobReport run_video(const VideoPlan& plan, const Context& context, const JobControl& control) {
  JobReport report{.passed_over = plan.passed_over};
  for (const PassedOver& entry : plan.passed_over) {
    if (control.notice) control.notice(notice_of(entry));
  }
  for (const VideoPlan::Clip& clip : plan.clips) {
    if (!clip.finished) run_clip(plan, clip, context, control, report);
  }
  return report;
}

}  // namespace jobs

JobReport videos(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                 const VideoOptions& options, const Context& context, const JobControl& control) {
  return jobs::run_video(jobs::plan_video(inputs, output, options), context, control);
}

JobReport video(const std::filesystem::path& input, const std::filesystem::path& output,
                const VideoOptions& options, const Context& context, const JobControl& control) {
  return videos({input}, output, options, context, control);
}

}  // namespace pixkiln
