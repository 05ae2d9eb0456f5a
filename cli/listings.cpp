#include "listings.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/cases.hpp"

namespace pixkiln::cli {
namespace {

using Json = nlohmann::ordered_json;

void print(const Json& document) {
  fmt::print("{}\n", document.dump(2, ' ', false, Json::error_handler_t::replace));
}

Json describe(const DeviceInfo& device) {
  return {{"index", device.index},
          {"name", device.name},
          {"type", name(device.type)},
          {"vendor", device.vendor},
          {"version", device.version},
          {"driver", device.driver},
          {"memory_bytes", device.memory_bytes},
          {"max_buffer_bytes", device.max_buffer_bytes},
          {"compute_units", device.compute_units},
          {"doubles", device.doubles},
          {"shares_memory", device.shares_memory},
          {"usable", device.usable}};
}

Json describe(const PlatformInfo& platform, int default_index) {
  Json devices = Json::array();
  for (const DeviceInfo& device : platform.devices) {
    devices.emplace_back(describe(device))["default"] = device.index == default_index;
  }
  return {{"name", platform.name},       {"vendor", platform.vendor},         {"version", platform.version},
          {"profile", platform.profile}, {"extensions", platform.extensions}, {"devices", devices}};
}

bool has_range(const Parameter& parameter) {
  return parameter.minimum < parameter.maximum && parameter.maximum < std::numeric_limits<int>::max();
}

Json describe(const Parameter& parameter) {
  Json entry{{"name", parameter.name}, {"help", parameter.help}};
  if (parameter.kind == Parameter::Kind::choice) {
    entry.update({{"type", "choice"}, {"default", parameter.default_value}, {"choices", parameter.choices}});
  } else if (parameter.kind == Parameter::Kind::text) {
    entry.update({{"type", "text"}, {"default", parameter.default_value}});
  } else {
    entry.update({{"type", parameter.kind == Parameter::Kind::integer ? "integer" : "number"},
                  {"default", Json::parse(parameter.default_value)}});
  }
  if (has_range(parameter)) entry.update({{"minimum", parameter.minimum}, {"maximum", parameter.maximum}});
  return entry;
}

void print(const Operation& operation) {
  fmt::print("{:<15}{}\n", operation.name, operation.help);
  for (const Parameter& parameter : operation.parameters) {
    std::string values = fmt::format("{}", fmt::join(parameter.choices, "|"));
    if (has_range(parameter)) values = fmt::format("{} to {}", parameter.minimum, parameter.maximum);
    fmt::print("    {:<20}{}{}\n", parameter.name + "=" + parameter.default_value, parameter.help,
               values.empty() ? "" : " (" + values + ")");
  }
}

}  // namespace

void list_devices(const CommonFlags& flags, bool json) {
  const std::vector<PlatformInfo> platforms = list_platforms();
  const DeviceChoice choice = choose_device(platforms, flags.device);
  if (json) {
    Json list = Json::array();
    for (const PlatformInfo& platform : platforms) list.push_back(describe(platform, choice.device.index));
    return print(Json{{"platforms", list}});
  }
  fmt::print("{} OpenCL platform{}\n", platforms.size(), platforms.size() == 1 ? "" : "s");
  for (const PlatformInfo& platform : platforms) {
    fmt::print("\n{} ({})\n  version:    {}\n  profile:    {}\n  extensions: {}\n", platform.name,
               platform.vendor, platform.version, platform.profile, fmt::join(platform.extensions, " "));
    for (const DeviceInfo& device : platform.devices) {
      fmt::print("  device {}:   {}{}\n    {}, {} compute units, {} MiB, {}, driver {}{}\n", device.index,
                 device.name, device.index == choice.device.index ? " [default: " + choice.reason + "]" : "",
                 name(device.type), device.compute_units, device.memory_bytes >> 20,
                 device.doubles ? "doubles" : "no doubles", device.driver,
                 device.usable ? "" : ", not usable");
    }
  }
}

void list_operations(const std::string& name, bool json) {
  Json list = Json::array();
  for (const Operation& operation : name.empty() ? operations() : std::vector{find_operation(name)}) {
    if (!json) print(operation);
    Json parameters = Json::array();
    for (const Parameter& parameter : operation.parameters) parameters.push_back(describe(parameter));
    list.push_back({{"name", operation.name}, {"help", operation.help}, {"parameters", parameters}});
  }
  if (json) print(Json{{"operations", list}});
}

void run_benchmarks(const CommonFlags& flags, const std::vector<std::string>& names, bool json) {
  const std::vector<bench::Case> cases = bench::select_cases(names);
  const Context context(flags.context_options());
  if (flags.verbose) print_device(context);
  if (!json) {
    fmt::print("{} ({})\n{:<14}{:>10}{:>9}{:>11}  {}\n", context.device().name, name(context.device().type),
               "case", "ms", "GB/s", "compile s", "workload");
  }
  Json results = Json::array();
  for (const bench::Case& chosen : cases) {
    const bench::Timing timing = bench::measure(chosen, context);
    if (!json) {
      fmt::print("{:<14}{:>10.4f}{:>9.1f}{:>11.2f}  {}\n", chosen.name, timing.milliseconds,
                 timing.gigabytes_per_second, timing.compile_seconds, chosen.workload);
      std::fflush(stdout);
    }
    results.push_back({{"name", chosen.name},
                       {"ms", timing.milliseconds},
                       {"gb_per_s", timing.gigabytes_per_second},
                       {"compile_s", timing.compile_seconds},
                       {"workload", chosen.workload}});
  }
  if (json) print(Json{{"device", describe(context.device())}, {"cases", results}});
}

}  // namespace pixkiln::cli
