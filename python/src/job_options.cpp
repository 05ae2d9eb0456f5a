#include "job_options.hpp"

#include "cli/video_flags.hpp"
#include "keywords.hpp"

namespace pixkiln::python {
namespace {

Keywords& take_page_keywords(Keywords& keywords, PageOptions& page) {
  return keywords.text("threshold", page.threshold, parse_binarization)
      .plain("deskew", page.deskew)
      .plain("remove_lines", page.remove_lines)
      .plain("keep_grey", page.keep_grey)
      .plain("dpi", page.dpi);
}

}  // namespace

PageOptions page_options(const nb::dict& given) {
  PageOptions options;
  Keywords keywords("clean_page", given);
  take_page_keywords(keywords, options).refuse_others();
  return options;
}

ScanOptions scan_options(const nb::dict& given) {
  ScanOptions options;
  Keywords keywords("scan", given);
  take_page_keywords(keywords, options.page).plain("skip_existing", options.skip_existing).refuse_others();
  return options;
}

VideoOptions video_options(const nb::dict& given) {
  using Four = std::array<int, 4>;
  VideoOptions options;
  PictureOptions& picture = options.picture;
  FrameConversion& output = picture.output;
  VideoTags& tags = options.tags;
  Keywords("video", given)
      .plain("detelecine", picture.detelecine)
      .text("deinterlace", picture.deinterlace, parse_deinterlace)
      .plain("bob", picture.bob)
      .with<std::variant<std::string, Four>>(
          "crop",
          [&](const auto& crop) {
            const auto* margins = std::get_if<Four>(&crop);
            cli::parse_crop(
                margins ? fmt::format("{}", fmt::join(*margins, ":")) : std::get<std::string>(crop), options);
          })
      .plain("width", output.size.width)
      .plain("height", output.size.height)
      .text("filter", output.size.filter, parse_filter)
      .text("format", output.pixels, parse_pixel_format)
      .text("matrix", output.matrix, parse_colour_matrix)
      .text("range", output.range, parse_colour_range)
      .text("siting", output.siting, parse_chroma_siting)
      .plain("allow_damage", options.allow_damage)
      .plain("dither", output.dither)
      .plain("codec", options.codec)
      .with<nb::dict>("codec_options",
                      [&](const nb::dict& settings) {
                        for (const auto [key, value] : settings)
                          options.codec_options[nb::str(key).c_str()] = nb::str(value).c_str();
                      })
      .text("raw", options.raw, cli::parse_raw)
      .text("field_order", tags.fields, parse_field_order)
      .text("in_matrix", tags.matrix, parse_colour_matrix)
      .text("in_range", tags.range, parse_colour_range)
      .text("in_siting", tags.siting, parse_chroma_siting)
      .text("in_aspect", tags.aspect, cli::parse_aspect)
      .with<int>("in_rotation",
                 [&](int degrees) { tags.quarter_turns = cli::parse_quarter_turns(std::to_string(degrees)); })
      .refuse_others();
  return options;
}

BlendOptions blend_options(const nb::dict& given) {
  BlendOptions options;
  LayerBlendOptions& layers = options.layers;
  Keywords("blend", given)
      .plain("levels", layers.levels)
      .text("wrap", layers.wrap, parse_wrap)
      .with<std::array<int, 4>>("canvas",
                                [&](const auto& area) {
                                  layers.canvas = {area[0], area[1], area[2], area[3]};
                                })
      .text("type", layers.type, parse_sample)
      .plain("optimise_seams", layers.optimise_seams)
      .plain("fine_seams", layers.fine_seams)
      .plain("match_exposure", layers.match_exposure)
      .text("compression", options.file.compression, parse_compression)
      .plain("quality", options.file.quality)
      .plain("seams", options.seams)
      .plain("save_masks", options.save_masks)
      .plain("load_masks", options.load_masks)
      .refuse_others();
  return options;
}

}  // namespace pixkiln::python
