#include "base/syntax.hpp"
#include "jobs/options.hpp"
#include "jobs/picture_options.hpp"
#include "jobs/video_forms.hpp"

namespace pixkiln::jobs {
namespace {

using VideoDeclaration = DeclaredOptions<VideoOptions>;

void describe_picture(VideoDeclaration& declare) {
  declare.heading("Picture");
  describe_picture_stages(declare);
  declare.flag("detelecine", PIXKILN_FIELD(picture.detelecine),
               "Give back the film's frames where there is a 3:2 pattern");
  declare.named("deinterlace", PIXKILN_FIELD(picture.deinterlace),
                "auto (decomb if flagged interlaced; the default), off, decomb, yadif or bwdif",
                parse_deinterlace, {"auto", "off", "decomb", "yadif", "bwdif"});
  declare.flag("bob", PIXKILN_FIELD(picture.bob), "Deinterlace to a frame for each field");

  const std::string margins = spell({.command_line = "auto or TOP:BOTTOM:LEFT:RIGHT, as in 60:60:0:0",
                                     .python = "\"auto\" or (top, bottom, left, right), as in (60, 60, 0, 0)",
                                     .cpp = "four margins"});
  Option& crop = declare.form("crop", "Taken off before scaling; auto finds black bars", margins, read_crop);
  crop.python_type = "Literal['auto'] | tuple[int, int, int, int]";
  crop.command_line.placeholder = "auto|TOP:BOTTOM:LEFT:RIGHT";

  Option& size = declare.form("size", "The new size", "WxH, as in 1280x720", read_size);
  size.in_python = false;
  size.command_line.placeholder = "WxH";
  // In the struct, 0 is a side that was not given.
  const Option::CommandLine side{.minimum = 1, .excludes = {"size"}};
  declare
      .number("width", PIXKILN_FIELD(picture.output.size.width), "The new width; alone, the height follows",
              0, max_side)
      .command_line = side;
  declare
      .number("height", PIXKILN_FIELD(picture.output.size.height), "The new height; alone, the width follows",
              0, max_side)
      .command_line = side;
  declare.named("filter", PIXKILN_FIELD(picture.output.size.filter),
                "point, bilinear, bicubic, lanczos (the default), spline36 or gaussian", parse_filter);
}

void describe_time(VideoDeclaration& declare) {
  declare.heading("Time");
  const auto time = [&](std::string name, std::string help, auto read) {
    Option& option = declare.form(std::move(name), std::move(help), "seconds or [H:]M:S, as in 1:02.5", read);
    option.python_type = "float | str";
    option.command_line.placeholder = "TIME";
  };
  time("start", "Leave out what comes before this time", read_start);
  time("end", "Leave out what comes from this time on", read_end);
  Option& rate = declare.form("rate", "Repeat or drop frames to give this many a second",
                              "a number or a fraction, as in 25, 29.97 or 30000/1001", read_rate);
  rate.python_type = "float | Fraction | str";
  rate.command_line.placeholder = "R";
}

void describe_tracks(VideoDeclaration& declare) {
  declare.heading("Sound and subtitles");
  declare
      .text(
          "audio", &VideoOptions::audio,
          "auto copies sound where that is safe, and else encodes it; or copy, none, or a codec such as aac")
      .command_line.placeholder = "auto|copy|none|CODEC";
  const auto tracks = [&](std::string name, std::string help, auto read) {
    Option& option =
        declare.form(std::move(name), std::move(help),
                     "all, none, or a list of languages and of numbers from 1, as in 2,eng", read);
    option.python_type = "int | str | Sequence[int | str]";
    option.command_line.placeholder = "LIST";
  };
  tracks("audio_tracks", "The sound to keep, by language or by number from 1, as in 2,eng",
         read_audio_tracks);
  tracks("subtitle_tracks", "The subtitles to keep, in the same way, or none", read_subtitle_tracks);
}

void describe_output(VideoDeclaration& declare) {
  declare.heading("Output");
  declare.flag("web", &VideoOptions::web,
               "An MP4 that every browser plays: H.264, AAC, SDR and square pixels");
  declare
      .named("format", PIXKILN_FIELD(picture.output.pixels),
             "FFmpeg's name; the default is the nearest to the input's", parse_pixel_format)
      .command_line.placeholder = "FORMAT";
  declare.named("matrix", PIXKILN_FIELD(picture.output.matrix),
                "Convert to bt601, bt709, bt2020, bt470bg, smpte240m or fcc", parse_colour_matrix);
  declare.named("range", PIXKILN_FIELD(picture.output.range), "Convert to limited or full",
                parse_colour_range);
  declare.named("siting", PIXKILN_FIELD(picture.output.siting),
                "Move chroma to left, centre, top-left, top, bottom-left or bottom", parse_chroma_siting);
  declare.flag("dither", PIXKILN_FIELD(picture.output.dither), "Dither where bits are lost");
  declare
      .text("codec", &VideoOptions::codec, "An FFmpeg encoder or codec; the default is H.264, or VP9 in WebM")
      .command_line.placeholder = "NAME";
  declare
      .pairs("codec_options", &VideoOptions::codec_options,
             "For the encoder, as in crf=18; there may be several")
      .command_line.flags = "--codec-option";
}

void describe_input(VideoDeclaration& declare) {
  declare.heading("Input, instead of what it says");
  declare.form("raw", "It is bare frames", "FORMAT:WxH[@RATE], as in nv12:1920x1080@30000/1001", read_raw)
      .command_line.placeholder = "FORMAT:WxH[@RATE]";
  declare.named("field_order", PIXKILN_FIELD(tags.fields), "tff, bff or progressive", parse_field_order,
                {"tff", "bff", "progressive"});
  declare.named("in_matrix", PIXKILN_FIELD(tags.matrix), "Its colour matrix, such as bt709",
                parse_colour_matrix);
  declare.named("in_range", PIXKILN_FIELD(tags.range), "Its range: limited or full", parse_colour_range);
  declare.named("in_siting", PIXKILN_FIELD(tags.siting), "Where its chroma lies, such as left",
                parse_chroma_siting);
  declare.named("in_primaries", PIXKILN_FIELD(tags.primaries), "Its primaries, such as bt2020",
                parse_colour_primaries);
  declare.named("in_transfer", PIXKILN_FIELD(tags.transfer), "Its transfer curve: bt709, pq or hlg",
                parse_colour_transfer);
  declare
      .number("in_peak", PIXKILN_FIELD(tags.peak_nits), "The brightest light in a PQ clip, in nits", 1, 10000)
      .command_line.placeholder = "NITS";
  declare.form("in_aspect", "The shape of its pixels", "a pixel's W:H, as in 32:27", read_aspect)
      .command_line.placeholder = "W:H";
  Option& rotation = declare.form("in_rotation", "The clockwise turn that makes it upright",
                                  "0, 90, 180 or 270", read_rotation);
  rotation.python_type = "int";
  rotation.command_line.placeholder = "DEGREES";
}

void describe_video(VideoDeclaration& declare) {
  declare.flag("allow_damage", &VideoOptions::allow_damage,
               "Take what can be read of a damaged or cut container, with a warning");
  declare.flag("skip_existing", &VideoOptions::skip_existing,
               "Leave outputs that are there already, to resume a batch");
  describe_time(declare);
  describe_picture(declare);
  describe_tracks(declare);
  describe_output(declare);
  describe_input(declare);
}

}  // namespace

const DeclaredOptions<VideoOptions>& video_options() {
  static const auto declared = declare_job("video", describe_video);
  return declared;
}

}  // namespace pixkiln::jobs
