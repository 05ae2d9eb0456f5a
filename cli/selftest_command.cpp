#include <fmt/format.h>

#include "commands.hpp"
#include "pixkiln/error.hpp"
#include "runtime/device.hpp"
#include "tests/checks/checks.hpp"

namespace pixkiln::cli {
namespace {

void print_setting(const Context& context) {
  const DeviceInfo& device = context.runtime()->choice().device;
  const runtime::Limits& limits = context.runtime()->limits();
  fmt::print("pixkiln:   {}\n", PIXKILN_VERSION);
  fmt::print("platform:  {}\n", device.platform);
  fmt::print("device:    {} ({}, {})\n", device.name, name(device.type), device.vendor);
  fmt::print("driver:    {}, {}\n", device.driver, device.version);
  fmt::print("memory:    {} MiB, {}, {} MiB in one piece, {} KiB local\n", device.memory_bytes >> 20,
             device.shares_memory ? "shared" : "separate", device.max_buffer_bytes >> 20,
             limits.local_bytes >> 10);
  fmt::print("limits:    {} compute units, groups of {}, {} bytes of arguments, {}, {} division\n",
             device.compute_units, limits.group_size, limits.argument_bytes,
             device.doubles ? "doubles" : "no doubles", limits.correct_division ? "exact" : "inexact");
  fmt::print("schedule:  {}\n\n", context.schedule() == Schedule::cpu ? "cpu" : "gpu");
}

// Nothing if the check cannot run here.
std::optional<std::string> try_check(const checks::Check& check, const Context& context) try {
  return checks::fault_in(check, context);
} catch (const runtime::NoDriver&) {
  return std::nullopt;
}

int run_selftest(const CommonFlags& flags, const std::vector<std::string>& names) {
  const std::vector<checks::Check> chosen = checks::select_checks(names);
  const Context context(std::make_shared<runtime::Device>(flags.context_options(),
                                                          runtime::TestSettings{.guard_buffers = true}));
  if (flags.verbose) print_device(context);
  if (!flags.quiet) print_setting(context);
  int failed = 0;
  int skipped = 0;
  for (const checks::Check& check : chosen) {
    // Should the driver crash, the last line says where.
    if (!flags.quiet) fmt::print("{:<27} ", check.name);
    std::fflush(stdout);
    const std::optional<std::string> fault = try_check(check, context);
    if (!fault) ++skipped;
    if (fault && !fault->empty()) ++failed;
    if (flags.quiet) continue;
    fmt::print("{}\n", !fault           ? "skipped: one's own code needs an OpenCL driver"
                       : fault->empty() ? "ok"
                                        : "FAILED: " + *fault);
  }
  if (failed > 0) {
    std::fflush(stdout);
    throw DeviceError(
        fmt::format("{} of {} checks failed on {}; use another --device or driver, and report the "
                    "output of `pixkiln selftest`",
                    failed, chosen.size(), context.device().name));
  }
  if (!flags.quiet)
    fmt::print("\nAll checks passed{}.\n", skipped == 0 ? "" : fmt::format(", but for {} skipped", skipped));
  return 0;
}

}  // namespace

void add_selftest(CLI::App& app, Call& call) {
  CLI::App* command =
      add_command(app, call, "selftest", "Check every kernel on a device, and print what a bug report needs");
  command->add_option("CHECK", call.words, "Only these");
  command->callback([&call] { call.status = run_selftest(call.common, call.words); });
}

}  // namespace pixkiln::cli
