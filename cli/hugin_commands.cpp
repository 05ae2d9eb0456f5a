#include "hugin_commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "pixkiln/error.hpp"

namespace pixkiln::cli {
namespace {

// An abbreviation that enblend or enfuse takes must not become ambiguous through one of these.
bool is_only_ours(const std::string& name) {
  static const std::set<std::string> ours{
      "align",          "crop",          "device",    "focus",      "grey-projector", "gpu",
      "match-exposure", "no-cache",      "no-gpu",    "quiet",      "seams",          "smooth-difference",
      "prefer-gpu",     "show-gpu-info", "max-pages", "max-pixels", "max-canvas"};
  return ours.contains(name);
}

// As getopt_long: any start of a name will do, if no other name starts with it.
std::string unabbreviated(const CLI::App& command, const std::string& word) {
  const std::size_t end = std::min(word.find('='), word.size());
  const std::string start = word.substr(2, end - 2);
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    std::ranges::copy_if(option->get_lnames(), std::back_inserter(names),
                         [&](const std::string& name) { return name.starts_with(start); });
  }
  if (start.empty() || names.empty() || std::ranges::count(names, start) > 0) return word;
  if (!std::ranges::all_of(names, is_only_ours)) std::erase_if(names, is_only_ours);
  if (names.size() > 1)
    throw ArgumentError(fmt::format("--{} could be --{}", start, fmt::join(names, " or --")));
  return "--" + names[0] + word.substr(end);
}

}  // namespace

std::vector<std::string> respell_for_hugin(const CLI::App& app, std::vector<std::string> arguments) {
  const std::string called = arguments.empty() ? "" : std::filesystem::path(arguments[0]).filename().string();
  if (called == "enblend" || called == "enfuse") arguments.insert(arguments.begin() + 1, called.substr(2));
  if (arguments.size() < 2 || (arguments[1] != "blend" && arguments[1] != "fuse")) return arguments;
  const CLI::App& command = *app.get_subcommand(arguments[1]);
  for (auto word = arguments.begin() + 2; word != arguments.end() && *word != "--"; ++word) {
    if (word->starts_with("--")) *word = unabbreviated(command, *word);
    // A value that may be left out is joined to its letter.
    if (word->starts_with("-w") && word->size() > 2) *word = "--wrap=" + word->substr(2);
    if (word->starts_with("-v") && word->find_first_not_of("v0123456789", 1) == std::string::npos)
      *word = "--verbose";
  }
  return arguments;
}

HuginFlags::HuginFlags(CLI::App& command, Call& call, const std::string& program,
                       const std::string& inputs_help) {
  // Hugin puts its own options after the user's.
  command.option_defaults()->take_last();
  command.add_option("IN", call.words, inputs_help + ", each perhaps followed by X,Y; or @LIST")
      ->required()
      ->take_all();
  command.add_option("-o,--output", call.output, ".tif, .png, .jpg or .exr; a.tif by default");
  command.add_option("-f", canvas_, "WIDTHxHEIGHT[+X+Y]: the result covers at least this");
  command.add_option("-d,--depth", depth_, "8, 16 or r32; by default that of the inputs");
  command.add_option("--compression", compression_,
                     "lzw (the default), none, deflate or packbits; for JPEG a quality up to 100");
  command.add_flag("-v", call.common.verbose, "The same as --verbose");
  command.set_version_flag("-V,--version", "pixkiln " PIXKILN_VERSION ", in place of " + program + " 4.2");
  add_idle(command, {"-c", "--ciecam", "--no-ciecam", "-g", "--gpu", "--no-gpu"},
           {"--blend-colorspace", "--fallback-profile", "--layer-selector", "--parameter", "--no-parameter",
            "--prefer-gpu", "-b", "-m"});
  for (const char* name : {"--show-globbing-algorithms", "--show-gpu-info", "--show-image-formats",
                           "--show-signature", "--show-software-components"}) {
    const auto show = [name] {
      fmt::print("pixkiln " PIXKILN_VERSION " blends TIFF, PNG, JPEG and EXR; {} has no effect here\n", name);
      throw CLI::Success();
    };
    command.add_flag_callback(name, show)->group("");
  }
}

void HuginFlags::add_idle(CLI::App& command, std::initializer_list<const char*> flags,
                          std::initializer_list<const char*> with_values) {
  for (const char* name : flags) without_effect_.emplace_back(name, command.add_flag(name)->group(""));
  for (const char* name : with_values)
    without_effect_.emplace_back(name, command.add_option(name)->group(""));
}

std::vector<std::string> HuginFlags::resolve(const std::string& output, WriteOptions& file,
                                             std::optional<Sample>& type, std::optional<Rect>& canvas) const {
  std::vector<std::string> notices;
  if (compression_) file = parse_blend_compression(*compression_, output, notices);
  if (depth_) type = parse_depth(*depth_, notices);
  if (canvas_) canvas = parse_canvas(*canvas_);
  for (const auto& [name, option] : without_effect_) {
    if (option->count() > 0) notices.push_back(name + " has no effect here");
  }
  return notices;
}

int run_with_notices(const Call& call, const std::vector<std::string>& notices,
                     const std::vector<LayerFile>& layers, const Job& job) {
  constexpr double milliseconds_a_megapixel = 20;
  JobSize size{{}, milliseconds_a_megapixel};
  for (const LayerFile& layer : layers) size.inputs.push_back(layer.path);
  return run_job(call.common, "tiles", size, [&](const Context& context, const JobControl& control) {
    if (control.notice) std::ranges::for_each(notices, control.notice);
    return job(context, control);
  });
}

}  // namespace pixkiln::cli
