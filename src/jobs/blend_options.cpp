#include "jobs/options.hpp"

namespace pixkiln::jobs {
namespace {

using BlendDeclaration = DeclaredOptions<BlendOptions>;

bool read_levels(std::string_view text, BlendOptions& options) {
  options.layers.levels = parse_number<int>(text);
  return options.layers.levels || lowercase(text) == "auto" || lowercase(text) == "automatic";
}

bool read_canvas(std::string_view text, BlendOptions& options) {
  const auto numbers =
      read_list(text, true, std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
  if (!numbers || numbers->size() != 4) return false;
  const std::vector<int> area(numbers->begin(), numbers->end());
  options.layers.canvas = {area[0], area[1], area[2], area[3]};
  return true;
}

Sample parse_result_type(std::string_view text) {
  constexpr std::array types{Sample::u8, Sample::u16, Sample::f32};
  return types.at(
      find_name("type of result", text, std::array{name(types[0]), name(types[1]), name(types[2])}));
}

void describe_write(DeclaredOptions<WriteOptions>& declare) {
  declare.named("compression", &WriteOptions::compression, "Of TIFF; lzw by default. Bits are always Group 4",
                parse_compression, {"none", "lzw", "deflate", "packbits"});
  declare.number("quality", &WriteOptions::quality, "Of JPEG", 1, 100);
}

void describe_result(BlendDeclaration& declare) {
  Option& levels = declare.form("levels", "1 to 29; by default they follow the overlap, and -N takes N fewer",
                                "a whole number or auto", read_levels);
  levels.python_type = "int";
  levels.command_line = {.flags = "-l,--levels", .placeholder = "N"};
  declare
      .named("wrap", PIXKILN_FIELD(layers.wrap), "Join opposite edges: horizontal, vertical, both or none",
             parse_wrap, {"none", "horizontal", "vertical", "both"})
      .command_line = {.flags = "-w,--wrap", .implied = "horizontal"};

  // The command reads these as enblend spells them: see cli/blend_spelling.hpp.
  const std::size_t first = declare.options.size();
  declare
      .form("canvas", "The result covers at least this x, y, width and height", "(x, y, width, height)",
            read_canvas)
      .python_type = "tuple[int, int, int, int]";
  declare.named("type", PIXKILN_FIELD(layers.type), "Of the result; by default that of the layers",
                parse_result_type, {"u8", "u16", "f32"});
  declare.include(PIXKILN_FIELD(file), write_options());
  for (Option& option : std::span(declare.options).subspan(first)) option.command_line.offered = false;
}

void describe_blend(BlendDeclaration& declare) {
  describe_result(declare);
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

const DeclaredOptions<WriteOptions>& write_options() {
  static const auto declared = declare_job("write", describe_write);
  return declared;
}

const DeclaredOptions<BlendOptions>& blend_options() {
  static const auto declared = declare_job("blend", describe_blend);
  return declared;
}

}  // namespace pixkiln::jobs
