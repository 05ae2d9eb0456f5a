#include "listings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "bench/cases.hpp"
#include "runtime/choice.hpp"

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

bool is_driver(const PlatformInfo& platform) {
  return platform.name != runtime::native_platform_name;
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
    entry.update(
        {{"type", parameter.kind == Parameter::Kind::integer ? "integer" : "number"},
         {"default", parameter.default_value.empty() ? Json() : Json::parse(parameter.default_value)}});
  }
  if (has_range(parameter)) entry.update({{"minimum", parameter.minimum}, {"maximum", parameter.maximum}});
  return entry;
}

void print(const Operation& operation) {
  fmt::print("{:<14} {}\n", operation.name, operation.help);
  for (const Parameter& parameter : operation.parameters) {
    std::string values = fmt::format("{}", fmt::join(parameter.choices, "|"));
    if (has_range(parameter)) values = fmt::format("{} to {}", parameter.minimum, parameter.maximum);
    fmt::print("    {:<20}{}{}\n", parameter.name + "=" + parameter.default_value, parameter.help,
               values.empty() ? "" : " (" + values + ")");
  }
}

Json describe(const bench::Case& chosen, const bench::Result& result, const DeviceInfo& device) {
  Json entry{{"name", chosen.name},
             {"ms", result.timing.milliseconds},
             {"bytes_per_second", result.timing.bytes_per_second},
             {"ratio_to_copy", result.ratio_to_copy},
             {"compile_s", result.timing.compile_seconds},
             {"workload", chosen.workload}};
  if (result.cost_ratio) {
    entry.update({{"like", chosen.bound.like},
                  {"cost_ratio", *result.cost_ratio},
                  {"cost_limit", chosen.bound.ratio}});
  }
  if (chosen.bound.gpu_milliseconds > 0 && device.type == DeviceType::gpu)
    entry["ms_limit"] = chosen.bound.gpu_milliseconds;
  return entry;
}

void print_benchmark(const Json& entry) {
  const auto number = [&](const char* key) { return entry.at(key).get<double>(); };
  const auto text = [&](const char* key) { return entry.at(key).get<std::string>(); };
  fmt::print("{:<20}{:>10.4f}{:>9.1f}{:>8.2f}{:>11.2f}  {}", text("name"), number("ms"),
             number("bytes_per_second") / 1e9, number("ratio_to_copy"), number("compile_s"),
             text("workload"));
  if (entry.contains("like")) {
    fmt::print("; {:.2f} of {}'s cost", number("cost_ratio"), text("like"));
    if (number("cost_ratio") > number("cost_limit")) fmt::print(", OVER {}", number("cost_limit"));
  }
  if (entry.contains("ms_limit") && number("ms") > number("ms_limit"))
    fmt::print("; OVER {} ms", number("ms_limit"));
  fmt::print("\n");
  std::fflush(stdout);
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
  const auto drivers = std::ranges::count_if(platforms, is_driver);
  fmt::print("{} OpenCL platform{}\n", drivers, drivers == 1 ? "" : "s");
  for (const PlatformInfo& platform : platforms) {
    if (is_driver(platform)) {
      fmt::print("\n{} ({})\n  version:    {}\n  profile:    {}\n  extensions: {}\n", platform.name,
                 platform.vendor, platform.version, platform.profile, fmt::join(platform.extensions, " "));
    } else {
      fmt::print("\nWithout a driver: {}\n", platform.version);
    }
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
    fmt::print("{} ({})\n{:<20}{:>10}{:>9}{:>8}{:>11}  {}\n", context.device().name,
               name(context.device().type), "case", "ms", "GB/s", "x copy", "compile s", "workload");
  }
  bench::Comparison comparison(context);
  Json results = Json::array();
  for (const bench::Case& chosen : cases) {
    const Json entry = describe(chosen, comparison.run(chosen), context.device());
    if (!json) print_benchmark(entry);
    results.push_back(entry);
  }
  if (json) print(Json{{"device", describe(context.device())}, {"cases", results}});
}

}  // namespace pixkiln::cli
