#include "jobs/picture_options.hpp"

#include "base/syntax.hpp"
#include "jobs/video_forms.hpp"

namespace pixkiln::jobs {
namespace {

// WxH, or those two as a list.
bool read_fit(std::string_view text, VideoOptions& options) {
  VideoOptions sized;
  ResizeOptions& size = sized.picture.output.size;
  if (const auto sides = read_list(text, true, 1, max_side); sides && sides->size() == 2) {
    size = {static_cast<int>(sides->front()), static_cast<int>(sides->back())};
  } else if (!read_size(text, sized)) {
    return false;
  }
  options.picture.fit_width = size.width;
  options.picture.fit_height = size.height;
  return true;
}

}  // namespace

void describe_picture_stages(DeclaredOptions<VideoOptions>& declare) {
  declare.flag("auto", PIXKILN_FIELD(picture.automatic),
               "Find interlacing, telecine, the field order and black bars from the pictures, and undo them");
  declare.flag("sdr", PIXKILN_FIELD(picture.output.sdr), "Tone-map HDR (PQ or HLG) to BT.709");
  declare.choice("denoise", PIXKILN_FIELD(picture.denoise), "Take out the noise that is measured",
                 {"light", "medium", "strong"});
  const std::string box = spell({.command_line = "WxH, as in 1920x1080",
                                 .python = "(width, height), as in (1920, 1080)",
                                 .cpp = "a width and a height"});
  Option& fit = declare.form("fit", "Shrink the picture, in its shape, to fit this size", box, read_fit);
  fit.python_type = "str | tuple[int, int]";
  fit.command_line.placeholder = "WxH";
  declare.flag("square_pixels", PIXKILN_FIELD(picture.square_pixels),
               "Scale to square pixels, in the shape that is displayed");
}

}  // namespace pixkiln::jobs
