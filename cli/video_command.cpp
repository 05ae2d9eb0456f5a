#include "commands.hpp"
#include "video_flags.hpp"

namespace pixkiln::cli {
namespace {

// Options of one group of the help, each of which hands its text to a parser.
struct TextOptions {
  CLI::App& command;
  std::string group;

  CLI::Option* add(const std::string& name, const std::string& value, const std::string& help,
                   const std::function<void(const std::string&)>& take) const {
    return command.add_option_function<std::string>(name, take, help)->type_name(value)->group(group);
  }

  template <typename Field, typename Value>
  CLI::Option* add(const std::string& name, const std::string& value, const std::string& help, Field& field,
                   Value (*parse)(std::string_view)) const {
    return add(name, value, help, [&field, parse](const std::string& text) { field = parse(text); });
  }
};

void add_picture_options(CLI::App& command, VideoOptions& options) {
  const TextOptions text{command, "Picture"};
  PictureOptions& picture = options.picture;
  ResizeOptions& size = picture.output.size;
  command
      .add_flag("--detelecine", picture.detelecine,
                "Give back the film's frames where there is a 3:2 pattern")
      ->group(text.group);
  text.add("--deinterlace", "NAME",
           "auto (decomb if flagged interlaced; the default), off, decomb, yadif or bwdif",
           picture.deinterlace, parse_deinterlace);
  command.add_flag("--bob", picture.bob, "Deinterlace to a frame for each field")->group(text.group);
  text.add("--crop", "auto|TOP:BOTTOM:LEFT:RIGHT", "Taken off before scaling; auto finds black bars",
           [&](const std::string& value) { parse_crop(value, options); });
  CLI::Option* both =
      text.add("--size", "WxH", "The new size", [&](const std::string& value) { parse_size(value, size); });
  for (CLI::Option* side :
       {command.add_option("--width", size.width, "The new width; alone, the height follows"),
        command.add_option("--height", size.height, "The new height; alone, the width follows")})
    side->check(CLI::Range(1, max_side).description(""))->excludes(both)->group(text.group);
  text.add("--filter", "NAME", "point, bilinear, bicubic, lanczos (the default), spline36 or gaussian",
           size.filter, parse_filter);
}

void add_output_options(CLI::App& command, VideoOptions& options) {
  const TextOptions text{command, "Output"};
  FrameConversion& output = options.picture.output;
  text.add("--format", "FORMAT", "FFmpeg's name; the default is the nearest to the input's", output.pixels,
           parse_pixel_format);
  text.add("--matrix", "NAME", "Convert to bt601, bt709, bt2020, bt470bg, smpte240m or fcc", output.matrix,
           parse_colour_matrix);
  text.add("--range", "NAME", "Convert to limited or full", output.range, parse_colour_range);
  text.add("--siting", "NAME", "Move chroma to left, centre, top-left, top, bottom-left or bottom",
           output.siting, parse_chroma_siting);
  command.add_flag("--dither", output.dither, "Dither where bits are lost")->group(text.group);
  command
      .add_option("--codec", options.codec,
                  "An FFmpeg encoder or codec; the default is H.264, or VP9 in WebM")
      ->type_name("NAME")
      ->group(text.group);
  command
      .add_option_function<std::vector<std::string>>(
          "--codec-option",
          [&](const std::vector<std::string>& values) {
            for (const std::string& value : values) parse_codec_option(value, options);
          },
          "For the encoder, as in crf=18; may be repeated")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE")
      ->group(text.group);
}

void add_input_options(CLI::App& command, VideoOptions& options) {
  const TextOptions text{command, "Input, instead of what it says"};
  VideoTags& tags = options.tags;
  text.add("--raw", "FORMAT:WxH[@RATE]", "It is bare frames", options.raw, parse_raw);
  text.add("--field-order", "NAME", "tff, bff or progressive", tags.fields, parse_field_order);
  text.add("--in-matrix", "NAME", "As for --matrix", tags.matrix, parse_colour_matrix);
  text.add("--in-range", "NAME", "As for --range", tags.range, parse_colour_range);
  text.add("--in-siting", "NAME", "As for --siting", tags.siting, parse_chroma_siting);
  text.add("--in-aspect", "W:H", "The shape of its pixels", tags.aspect, parse_aspect);
  text.add("--in-rotation", "DEGREES", "The clockwise turn that makes it upright", tags.quarter_turns,
           parse_quarter_turns);
}

}  // namespace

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
  for (const auto add : {add_picture_options, add_output_options, add_input_options}) add(*command, *options);
  command->add_flag("--allow-damage", options->allow_damage,
                    "Take what can be read of a damaged or cut container, with a warning");
  add_limits(*command, call, {"pixels"});
  command->callback([&call, input, options] {
    call.status = run_job(call.common, "frames", [&](const Context& context, const JobControl& control) {
      return video(*input, call.output, *options, context, control);
    });
  });
}

}  // namespace pixkiln::cli
