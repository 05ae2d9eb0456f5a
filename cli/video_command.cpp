#include "commands.hpp"
#include "video_flags.hpp"

namespace pixkiln::cli {

void add_video(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "video", "Crop, scale and convert video frames");
  const auto flags = std::make_shared<VideoFlags>();
  command->add_option("IN", flags->input, "Y4M or raw frames; - is standard input")->required();
  command->add_option("-o,--output", call.output, ".y4m or raw .yuv; - is Y4M on standard output")
      ->required();
  command->add_option("--raw", flags->raw, "The input is bare nv12 or yuv420p frames")
      ->type_name("FORMAT:WxH[@RATE]");
  command->add_option("--crop", flags->crop, "Taken off before scaling")->type_name("TOP:BOTTOM:LEFT:RIGHT");
  CLI::Option* size = command->add_option("--size", flags->size, "The new size")->type_name("WxH");
  command->add_option("--width", flags->width, "The new width; alone, the height follows")
      ->check(CLI::Range(1, max_side))
      ->excludes(size);
  command->add_option("--height", flags->height, "The new height; alone, the width follows")
      ->check(CLI::Range(1, max_side))
      ->excludes(size);
  command->add_option("--filter", flags->filter, "point, bilinear, bicubic, lanczos, spline36 or gaussian")
      ->capture_default_str();
  command->add_option("--format", flags->format, "Of the output: yuv420p, or nv12 for .yuv")
      ->capture_default_str();
  command->callback([&call, flags] {
    const VideoOptions options = flags->parse();
    call.status = run_job(call.common, "frames", [&](const Context& context, const JobControl& control) {
      return video(flags->input, call.output, options, context, control);
    });
  });
}

}  // namespace pixkiln::cli
