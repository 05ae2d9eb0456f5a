// What the commands that stand in for enblend and enfuse have in common.
#pragma once

#include "blend_spelling.hpp"
#include "commands.hpp"
#include "pixkiln/panorama.hpp"

namespace pixkiln::cli {

/// The arguments of a call as `enblend` or `enfuse`, or of their subcommands, in a form that CLI11 reads as
/// those programs would. Those of any other call stay as they are.
std::vector<std::string> respell_for_hugin(const CLI::App& app, std::vector<std::string> arguments);

/// The options that both programs have.
class HuginFlags {
 public:
  /// Adds them to the command, which stands in for `program`.
  HuginFlags(CLI::App& command, Call& call, const std::string& program, const std::string& inputs_help);
  HuginFlags(const HuginFlags&) = delete;
  HuginFlags& operator=(const HuginFlags&) = delete;
  ~HuginFlags() = default;

  /// These are accepted with a notice. The help leaves them out, and the manual lists them.
  void add_idle(CLI::App& command, std::initializer_list<const char*> flags,
                std::initializer_list<const char*> with_values);

  /// Stores what was given, and returns the notices about it.
  std::vector<std::string> resolve(const std::string& output, WriteOptions& file, std::optional<Sample>& type,
                                   std::optional<Rect>& canvas) const;

 private:
  std::optional<std::string> compression_;
  std::optional<std::string> depth_;
  std::optional<std::string> canvas_;
  std::vector<std::pair<std::string, const CLI::Option*>> without_effect_;
};

/// What both programs write if they are not told.
inline constexpr const char* usual_output = "a.tif";

/// run_job(), after the notices.
int run_with_notices(const Call& call, const std::vector<std::string>& notices,
                     const std::vector<LayerFile>& layers, const Job& job);

}  // namespace pixkiln::cli
