#include "flags.hpp"
#include "hugin_commands.hpp"
#include "jobs/options.hpp"

namespace pixkiln::cli {

void add_blend(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "blend", "Blend the layers of a panorama, in place of enblend");
  const auto flags = std::make_shared<HuginFlags>(*command, call, "enblend", "Layers, such as nona's");
  const auto options = std::make_shared<BlendOptions>();
  const auto coarseness = std::make_shared<std::string>("auto");
  add_flags(*command, jobs::blend_options(), *options);
  command->add_flag("--coarse-mask{auto}", *coarseness,
                    "Find seams on a grid that follows the size (the default)");
  flags->add_idle(*command, {"-a", "--pre-assemble", "--no-pre-assemble", "-x", "--visualize"},
                  {"--anneal", "--dijkstra", "--image-difference", "--mask-vectorize", "--optimizer-weights",
                   "--primary-seam-generator", "--smooth-difference"});
  add_limits(*command, call, {"pixels", "pages", "canvas"});

  command->callback([&call, flags, options, coarseness] {
    const std::string output = call.output.empty() ? usual_output : call.output;
    std::vector<std::string> notices =
        flags->resolve(output, options->file, options->layers.type, options->layers.canvas);
    if (*coarseness != "auto") notices.emplace_back("the factor of --coarse-mask has no effect here");
    const std::vector<LayerFile> inputs = parse_layer_files(call.words, output);
    call.status =
        run_with_notices(call, notices, inputs, [&](const Context& context, const JobControl& control) {
          return blend(inputs, output, *options, context, control);
        });
  });
}

}  // namespace pixkiln::cli
