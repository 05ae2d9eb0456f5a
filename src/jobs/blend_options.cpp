#include "jobs/blend_options.hpp"

namespace pixkiln::jobs {
namespace {

using BlendDeclaration = DeclaredOptions<BlendOptions>;

void describe_write(DeclaredOptions<WriteOptions>& declare) {
  declare.named("compression", &WriteOptions::compression, "Of TIFF; lzw by default. Bits are always Group 4",
                parse_compression, {"none", "lzw", "deflate", "packbits"});
  declare.number("quality", &WriteOptions::quality, "Of JPEG", 1, 100);
}

void describe_blend(BlendDeclaration& declare) {
  declare_result(declare, PIXKILN_FIELD(layers),
                 "1 to 29; by default they follow the size, and -N takes N fewer");
  declare.flag("crop", &BlendOptions::crop, "Keep only the largest rectangle without holes");
  declare
      .flag("optimise_seams", PIXKILN_FIELD(layers.optimise_seams),
            "Seams run where the layers agree (the default), or midway")
      .command_line.flags = "--optimize";
  declare.flag("fine_seams", PIXKILN_FIELD(layers.fine_seams), "Find seams on the finest grid that fits")
      .command_line.flags = "--fine-mask";
  declare.flag("match_exposure", PIXKILN_FIELD(layers.match_exposure),
               "First bring each layer's brightness and colour close to its neighbours'");
  declare.text("seams", &BlendOptions::seams, "Write a picture of which layer went where");
  declare.text("save_masks", &BlendOptions::save_masks, "Write a mask for each later layer")
      .command_line.implied = "mask-%n.tif";
  declare.text("load_masks", &BlendOptions::load_masks, "Take the seams from such masks")
      .command_line.implied = "mask-%n.tif";
}

}  // namespace

Sample parse_result_type(std::string_view text) {
  constexpr std::array types{Sample::u8, Sample::u16, Sample::f32};
  return types.at(
      find_name("type of result", text, std::array{name(types[0]), name(types[1]), name(types[2])}));
}

std::optional<Rect> read_area(std::string_view text) {
  const auto numbers =
      read_list(text, true, std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
  if (!numbers || numbers->size() != 4) return std::nullopt;
  const std::vector<int> area(numbers->begin(), numbers->end());
  return Rect{area[0], area[1], area[2], area[3]};
}

const DeclaredOptions<WriteOptions>& write_options() {
  static const auto declared = declare_job("write", describe_write);
  return declared;
}

const DeclaredOptions<BlendOptions>& blend_options() {
  static const auto declared = declare_job("blend", describe_blend);
  return declared;
}

}  // namespace pixkiln::jobs
