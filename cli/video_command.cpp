#include "commands.hpp"
#include "flags.hpp"
#include "jobs/options.hpp"

namespace pixkiln::cli {

void add_video(CLI::App& app, Call& call) {
  CLI::App* command =
      add_command(app, call, "video", "Detelecine, deinterlace, crop, scale and convert a clip");
  const auto input = std::make_shared<std::string>();
  const auto options = std::make_shared<VideoOptions>();
  command->add_option("IN", *input, "A clip, Y4M or bare frames; - is standard input")->required();
  command
      ->add_option("-o,--output", call.output,
                   ".mp4, .m4v, .mov, .mkv, .webm, .y4m or bare .yuv; - is Y4M on standard output")
      ->required();
  add_flags(*command, jobs::video_options(), *options);
  add_limits(*command, call, {"pixels"});
  command->callback([&call, input, options] {
    call.status = run_job(call.common, "frames", [&](const Context& context, const JobControl& control) {
      return video(*input, call.output, *options, context, control);
    });
  });
}

}  // namespace pixkiln::cli
