#include "commands.hpp"
#include "flags.hpp"
#include "jobs/clips/video_plan.hpp"
#include "jobs/options.hpp"
#include "report_lines.hpp"

namespace pixkiln::cli {
namespace {

struct VideoFlags {
  VideoOptions options;
  std::string report;
};

nlohmann::ordered_json report_line(const FinishedClip& clip) {
  nlohmann::ordered_json line{{"file", clip.file.string()}};
  if (clip.error.empty()) {
    line["output"] = clip.output.string();
    line["frames"] = clip.frames;
    line["notices"] = clip.notices;
  } else {
    line["error"] = clip.error;
  }
  return line;
}

JobSize size_of_video(const Call& call, const VideoOptions& options) {
  constexpr double milliseconds_to_scale = 2;
  constexpr double milliseconds_to_denoise = 40;
  return {call.inputs(), options.picture.denoise ? milliseconds_to_denoise : milliseconds_to_scale,
          options.raw ? JobSize::Kind::bare_frames : JobSize::Kind::clips};
}

JobReport video_with_flags(const Call& call, const VideoFlags& flags, const Context& context,
                           const JobControl& control) {
  jobs::VideoPlan plan = jobs::plan_video(call.inputs(), call.output, flags.options);
  if (flags.report.empty()) return jobs::run_video(plan, context, control);
  jobs::check_report(plan, flags.report);
  ReportLines report(flags.report, flags.options.skip_existing, plan.passed_over);
  plan.options.on_clip = [&](const FinishedClip& clip) { report.add(report_line(clip)); };
  return report.during([&] { return jobs::run_video(plan, context, control); });
}

}  // namespace

void add_video(CLI::App& app, Call& call) {
  CLI::App* command =
      add_command(app, call, "video", "Clean up, cut, scale and convert clips, with their sound");
  const auto flags = std::make_shared<VideoFlags>();
  command->add_option("IN", call.words, "Clips, folders of them, Y4M or bare frames; - is standard input")
      ->required();
  command
      ->add_option("-o,--output", call.output,
                   ".mp4, .m4v, .mov, .mkv, .webm, .y4m, bare .yuv, or a folder: out/; - is Y4M on standard "
                   "output")
      ->required();
  add_flags(*command, jobs::video_options(), flags->options);
  command->add_option("--report", flags->report, "Write a line of JSON for each clip; - is standard output")
      ->type_name("FILE");
  add_limits(*command, call, {"pixels"});
  command->callback([&call, flags] {
    call.status = run_job(call.common, "frames", size_of_video(call, flags->options),
                          [&](const Context& context, const JobControl& control) {
                            return video_with_flags(call, *flags, context, control);
                          });
  });
}

}  // namespace pixkiln::cli
