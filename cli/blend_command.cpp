#include <fmt/format.h>

#include "base/text.hpp"
#include "blend_spelling.hpp"
#include "commands.hpp"
#include "flags.hpp"
#include "jobs/options.hpp"

namespace pixkiln::cli {
namespace {

struct BlendFlags {
  BlendOptions options;
  std::optional<std::string> compression;
  std::optional<std::string> depth;
  std::optional<std::string> canvas;
  std::string coarseness = "auto";
  std::vector<std::pair<std::string, const CLI::Option*>> without_effect;

  BlendOptions resolve(const std::string& output, std::vector<std::string>& notices) const {
    BlendOptions all = options;
    if (compression) all.file = parse_blend_compression(*compression, output, notices);
    if (depth) all.layers.type = parse_depth(*depth, notices);
    if (canvas) all.layers.canvas = parse_canvas(*canvas);
    if (coarseness != "auto") notices.emplace_back("the factor of --coarse-mask has no effect here");
    for (const auto& [name, option] : without_effect) {
      if (option->count() > 0) notices.push_back(name + " has no effect here");
    }
    return all;
  }
};

// The help leaves them out, and the manual lists them.
void add_idle_enblend_options(CLI::App& command, BlendFlags& flags) {
  for (const char* name : {"-a", "--pre-assemble", "--no-pre-assemble", "-c", "--ciecam", "--no-ciecam", "-g",
                           "-x", "--gpu", "--no-gpu", "--visualize"}) {
    flags.without_effect.emplace_back(name, command.add_flag(name)->group(""));
  }
  for (const char* name :
       {"--anneal", "--blend-colorspace", "--dijkstra", "--fallback-profile", "--image-difference",
        "--layer-selector", "--mask-vectorize", "--optimizer-weights", "--parameter", "--no-parameter",
        "--prefer-gpu", "--primary-seam-generator", "--smooth-difference", "-b", "-m"}) {
    flags.without_effect.emplace_back(name, command.add_option(name)->group(""));
  }
  for (const char* name : {"--show-globbing-algorithms", "--show-gpu-info", "--show-image-formats",
                           "--show-signature", "--show-software-components"}) {
    command
        .add_flag_callback(name,
                           [name] {
                             fmt::print("pixkiln " PIXKILN_VERSION
                                        " blends TIFF, PNG, JPEG and EXR; {} has no effect here\n",
                                        name);
                             throw CLI::Success();
                           })
        ->group("");
  }
}

}  // namespace

void add_blend(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "blend", "Blend the layers of a panorama, in place of enblend");
  // Hugin puts its own options after the user's.
  command->option_defaults()->take_last();
  const auto flags = std::make_shared<BlendFlags>();
  command->add_option("IN", call.words, "Layers, such as nona's, each perhaps followed by X,Y; or @LIST")
      ->required()
      ->take_all();
  command->add_option("-o,--output", call.output, ".tif, .png, .jpg or .exr; a.tif by default");
  command->add_option("-f", flags->canvas, "WIDTHxHEIGHT[+X+Y]: the result covers at least this");
  command->add_option("-d,--depth", flags->depth, "8, 16 or r32; by default that of the layers");
  command->add_option("--compression", flags->compression,
                      "lzw (the default), none, deflate or packbits; for JPEG a quality up to 100");
  command->add_flag("-v", call.common.verbose, "The same as --verbose");
  command->set_version_flag("-V,--version", "pixkiln " PIXKILN_VERSION ", in place of enblend 4.2");
  add_flags(*command, jobs::blend_options(), flags->options);
  command->add_flag("--coarse-mask{auto}", flags->coarseness,
                    "Find seams on a grid that follows the size (the default)");
  add_idle_enblend_options(*command, *flags);
  add_limits(*command, call, {"pixels", "pages", "canvas"});

  command->callback([&call, flags] {
    const std::string output = call.output.empty() ? "a.tif" : call.output;
    std::vector<std::string> notices;
    const BlendOptions options = flags->resolve(output, notices);
    const std::vector<LayerFile> inputs = parse_layer_files(call.words, output);
    call.status = run_job(call.common, "tiles", [&](const Context& context, const JobControl& control) {
      if (control.notice) std::ranges::for_each(notices, control.notice);
      return blend(inputs, output, options, context, control);
    });
  });
}

}  // namespace pixkiln::cli
