#include "flags.hpp"
#include "hugin_commands.hpp"
#include "jobs/fuse/options.hpp"

namespace pixkiln::cli {

void add_fuse(CLI::App& app, Call& call) {
  CLI::App* command =
      add_command(app, call, "fuse", "Fuse an exposure bracket or a focus stack, in place of enfuse");
  const auto flags = std::make_shared<HuginFlags>(*command, call, "enfuse", "Shots of one scene");
  const auto options = std::make_shared<FuseOptions>();
  const DeclaredOptions<FuseOptions>& declared = jobs::fuse_options();
  const auto storing = [&](const char* name) {
    return [&declared, options, name](const std::string& text) {
      declared.set(options.get(), *declared.find(name), text);
    };
  };
  add_flags(*command, declared, *options);
  command->add_flag("--hard-mask,!--soft-mask")
      ->description(declared.find("hard_mask")->help)
      ->each(storing("hard_mask"));
  // Their names before enfuse 4.2, which are still in people's settings.
  command->add_option("--exposure-mu")->group("")->each(storing("exposure_optimum"));
  command->add_option("--exposure-sigma")->group("")->each(storing("exposure_width"));
  add_limits(*command, call, {"pixels", "pages"});

  command->callback([&call, flags, options] {
    // Like enfuse, it saves nothing but the masks unless it is given an output.
    const std::string output =
        call.output.empty() && options->save_masks.empty() ? usual_output : call.output;
    const std::vector<std::string> notices =
        flags->resolve(output, options->file, options->shots.type, options->shots.canvas);
    const std::vector<LayerFile> inputs = parse_layer_files(call.words, output);
    call.status =
        run_with_notices(call, notices, inputs, [&](const Context& context, const JobControl& control) {
          return fuse(inputs, output, *options, context, control);
        });
  });
}

}  // namespace pixkiln::cli
