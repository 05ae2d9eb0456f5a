#include "base/text.hpp"
#include "commands.hpp"
#include "pixkiln/panorama.hpp"

namespace pixkiln::cli {

void add_blend(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "blend", "Blend the layers of a panorama");
  struct Flags {
    LayerBlendOptions layers;
    std::string compression = "lzw";
  };
  const auto flags = std::make_shared<Flags>();
  command->add_option("IN", call.words, "Positioned TIFF layers with alpha, such as nona's")->required();
  command->add_option("-o,--output", call.output, ".tif, .png or .jpg")->required();
  command->add_option("-l,--levels", flags->layers.levels,
                      "Pyramid levels, 1 to 12; by default they follow the overlap");
  command
      ->add_option("--compression", flags->compression,
                   "none, lzw, deflate or packbits; for JPEG a quality up to 100")
      ->capture_default_str();
  command->callback([&call, flags] {
    BlendOptions options{.layers = flags->layers};
    if (const auto quality = parse_number<int>(flags->compression)) {
      options.file.quality = *quality;
    } else {
      options.file.compression = parse_compression(flags->compression);
    }
    call.status = run_job(call.common, "layers", [&](const Context& context, const JobControl& control) {
      return blend(call.inputs(), call.output, options, context, control);
    });
  });
}

}  // namespace pixkiln::cli
