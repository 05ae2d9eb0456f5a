#include <fmt/format.h>

#include "base/file_names.hpp"
#include "base/limits.hpp"
#include "base/syntax.hpp"
#include "catalog/signatures.hpp"
#include "commands.hpp"
#include "files/options.hpp"
#include "flags.hpp"
#include "hugin_commands.hpp"
#include "listings.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/run.hpp"

namespace pixkiln::cli {

CLI::App* add_command(CLI::App& app, Call& call, const std::string& name, const std::string& help) {
  CLI::App* command = app.add_subcommand(name, help);
  const std::string group = "Common options";
  command
      ->add_option("--device", call.common.device,
                   "gpu, cpu, native, part of a name, or an index; also PIXKILN_DEVICE")
      ->group(group);
  command
      ->add_flag("--verbose", call.common.verbose,
                 "Show the device, why it was chosen, the launches, and the time per stage")
      ->group(group);
  command->add_flag("--quiet", call.common.quiet, "Show errors only")->group(group);
  command->add_flag("--no-cache", call.common.no_cache, "Neither read nor write compiled kernels on disk")
      ->group(group);
  return command;
}

void add_limits(CLI::App& command, Call& call, std::initializer_list<std::string> names) {
  for (const std::string& name : names)
    add_declared_flag(command, limit_options(), *limit_options().find(name), &call.common.limits);
}

namespace {

// CLI11 writes a value that may be left out as {value}, even the `false` of a negating flag.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_option_name(const CLI::Option* option, bool positional) const override {
    std::string names = Formatter::make_option_name(option, positional);
    for (const auto& [from, to] : {std::pair{"{false}", ""}, {"{", "[="}, {"}", "]"}})
      names = CLI::detail::find_and_replace(names, from, to);
    return names;
  }
};

void add_listings(CLI::App& app, Call& call) {
  const auto json = std::make_shared<bool>(false);
  const auto name = std::make_shared<std::string>();
  CLI::App* devices =
      add_command(app, call, "devices", "List the OpenCL devices and the native one, and mark the default");
  devices->callback([&call, json] { list_devices(call.common, *json); });

  CLI::App* ops = add_command(app, call, "ops", "List the operations that `run` takes");
  ops->add_option("NAME", *name, "Only this one");
  ops->callback([name, json] { list_operations(*name, *json); });

  CLI::App* bench = add_command(app, call, "bench", "Check and time the standard workloads on a device");
  bench->add_option("CASE", call.words, "Only these; `all` adds other sizes, views, types and parameters");
  bench->callback([&call, json] { run_benchmarks(call.common, call.words, *json); });

  for (CLI::App* command : {devices, ops, bench}) command->add_flag("--json", *json, "Print JSON");
}

// run() sees the operations as functions, and cannot know which files they read.
void check_run_files(const std::string& input, const Call& call) {
  JobFiles files;
  files.protect(input);
  for (const std::string& operation : call.words) {
    for (const std::string& file : catalog::files_read_by(operation)) {
      check_readable(file);
      files.protect(file);
    }
  }
  files.add_result(call.output);
}

// Nothing for the caller's own OpenCL code, which needs a driver anyway.
std::optional<JobSize> size_of_run(const std::string& input, const Call& call) {
  constexpr double milliseconds_a_step = 5;
  if (std::ranges::any_of(call.words, [](const std::string& step) { return step.starts_with("expression"); }))
    return {};
  return JobSize{{input}, milliseconds_a_step * static_cast<double>(call.words.size() + 1)};
}

void add_run(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "run", "Apply operations to an image, or convert it");
  const auto input = std::make_shared<std::string>();
  command->add_option("IN", *input, "An image file, a PDF, a pipe, or - for standard input")->required();
  command->add_option("OP", call.words, "NAME or NAME:key=value,...; see `pixkiln ops`");
  command
      ->add_option("-o,--output", call.output,
                   ".tif, .pdf, .png, .jpg, .webp, .exr, .pbm, .pgm or .ppm; or - with --format")
      ->required();
  const auto options = std::make_shared<RunOptions>();
  add_flags(*command, files::run_options(), *options);
  command->add_flag("--show-source", call.common.show_source,
                    "Print the OpenCL source of each launch to standard error");
  add_limits(*command, call, {"pixels", "pages"});
  command->callback([&call, input, options] {
    std::vector<ImageFunction> steps(call.words.size());
    std::transform(call.words.begin(), call.words.end(), steps.begin(), parse_operation);
    check_run_files(*input, call);
    call.status = run_job(call.common, "pages", size_of_run(*input, call),
                          [&](const Context& context, const JobControl& control) {
                            return run_with(*input, steps, call.output, *options, context, control);
                          });
  });
}

int run_command(int argc, char** argv) {
  CLI::App app("Image and video work on any CPU or OpenCL device.", "pixkiln");
  app.formatter(std::make_shared<HelpFormatter>());
  app.set_version_flag("--version", "pixkiln " PIXKILN_VERSION);
  app.require_subcommand(1);
  Call call;
  for (const auto add : {add_scan, add_video, add_blend, add_fuse, add_run, add_listings, add_selftest})
    add(app, call);
  const std::vector<std::string> arguments = respell_for_hugin(app, {argv, argv + argc});
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend() - 1));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0 || !app.get_subcommands().empty())
      return app.exit(error) == 0 ? 0 : exit_wrong_call;
    if (argc > 1) fmt::print(stderr, "pixkiln: '{}' is not a subcommand\n", argv[1]);
    fmt::print(stderr, "{}", app.help());
    return exit_wrong_call;
  }
  if (std::fflush(stdout) != 0) throw FileError("cannot write to standard output");
  return call.status;
}

int fail(const char* message, int status) {
  std::fprintf(stderr, "pixkiln: %s\n", message);
  return status;
}

}  // namespace
}  // namespace pixkiln::cli

int main(int argc, char** argv) try {
  // PoCL would compile each kernel twice: for our groups of one, which gains nothing, and for the cached
  // binary.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  pixkiln::set_callers_syntax(pixkiln::Syntax::command_line);
  return pixkiln::cli::run_command(argc, argv);
} catch (const pixkiln::ArgumentError& error) {
  return pixkiln::cli::fail(error.what(), pixkiln::cli::exit_wrong_call);
} catch (const std::bad_alloc&) {
  return pixkiln::cli::fail("out of memory", pixkiln::cli::exit_failed);
} catch (const std::exception& error) {
  return pixkiln::cli::fail(error.what(), pixkiln::cli::exit_failed);
}
