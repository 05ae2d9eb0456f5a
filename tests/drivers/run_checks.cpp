// run_checks cpu|gpu [CHECK...] runs checks in that schedule on the first driver, and prints the name of
// each kernel file that was part of a launch. `run_checks faulty` launches a kernel with three faults.
#include <iostream>
#include <set>

#include "base/text.hpp"
#include "pixkiln/pixkiln.hpp"
#include "runtime/device.hpp"
#include "tests/checks/checks.hpp"

namespace pixkiln {
namespace {

// Guarding fills each buffer with poison. So padding, which kernels may load, counts as initialised, and a
// read of pixels that nothing wrote shows as a wrong result.
Context watched_context(ContextOptions options) {
  options.device = "0";
  return Context(std::make_shared<runtime::Device>(
      options, runtime::TestSettings{.separate_memory = true, .guard_buffers = true}));
}

void launch_faulty_kernel() {
  const Context context = watched_context({.disk_cache = false});
  Kernels own(context);
  own.add("faulty", R"(kernel void faulty(PK_IMAGE(int, out)) {
    local int unwritten[2];
    PK_ROW(out, 0)[0] = get_global_id(0);
    PK_ROW(out, 0)[1 << 16] = 0;
    PK_ROW(out, 0)[1 + get_global_id(0)] = ((volatile local int*)unwritten)[get_global_id(0)];
  })");
  own.launch("faulty", {3, 1, 1, Sample::i32}, {}, {.items = {{2, 1}}, .group = {{2, 1}}}).evaluate();
  context.finish();
}

// Each would take Oclgrind a minute, nearly all of it in the page model, which `clean-page` runs.
bool repeats_the_model(const checks::Check& check) {
  return check.name == "example:deskew" || check.name == "example:flatten";
}

int run_checks(Schedule schedule, const std::vector<std::string>& names) {
  std::set<std::string> files;
  const auto note_files = [&](const Launch& launch) {
    const std::string source = launch.source();
    for (const std::string_view line : split_text(source, '\n')) {
      if (line.starts_with("#line 1 \"")) files.emplace(split_text(line, '"')[1]);
    }
  };
  const Context context =
      watched_context({.schedule = schedule, .disk_cache = false, .on_launch = note_files});
  int status = 0;
  for (const checks::Check& check : checks::select_checks(names)) {
    if (names.empty() && repeats_the_model(check)) continue;
    const std::string fault = checks::fault_in(check, context);
    if (fault.empty()) continue;
    std::cerr << check.name << ": " << fault << '\n';
    status = 1;
  }
  for (const std::string& file : files) std::cout << file << '\n';
  return status;
}

}  // namespace
}  // namespace pixkiln

int main(int argc, char** argv) try {
  using namespace pixkiln;
  constexpr std::array<std::string_view, 3> modes{"cpu", "gpu", "faulty"};
  const std::size_t mode = find_name("schedule", argc > 1 ? argv[1] : "", modes);
  if (mode < 2) return run_checks(mode == 0 ? Schedule::cpu : Schedule::gpu, {argv + 2, argv + argc});
  launch_faulty_kernel();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
