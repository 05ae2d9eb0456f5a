// The subcommands' grammar. The work is the library's.
#pragma once

#include <CLI/CLI.hpp>

#include "job_runner.hpp"

namespace pixkiln::cli {

/// What all subcommands fill in; one runs at a time.
struct Call {
  CommonFlags common;
  std::vector<std::string> words;
  std::string output;
  int status = 0;

  [[nodiscard]] std::vector<std::filesystem::path> inputs() const { return {words.begin(), words.end()}; }
};

/// With the options that all subcommands take.
CLI::App* add_command(CLI::App& app, Call& call, const std::string& name, const std::string& help);

/// Each of these limits that a subcommand has: "pixels", "pages" or "canvas".
void add_limits(CLI::App& command, Call& call, std::initializer_list<std::string> names);

void add_scan(CLI::App& app, Call& call);
void add_video(CLI::App& app, Call& call);
void add_blend(CLI::App& app, Call& call);
void add_fuse(CLI::App& app, Call& call);
void add_selftest(CLI::App& app, Call& call);

}  // namespace pixkiln::cli
