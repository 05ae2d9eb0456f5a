// The rules that all jobs with folders share: which files are inputs, and which output each may have.
#pragma once

#include "pixkiln/jobs.hpp"

namespace pixkiln::jobs::batch {

struct Inputs {
  /// In the order in which they are done.
  std::vector<std::filesystem::path> files;
  std::vector<PassedOver> passed_over;
};

/// What a job looks for in a folder.
struct Sought {
  /// "pages", as in "give it as an input to take its pages".
  std::string items;
  /// "PNG or TIFF file", as in "the folder has no PNG or TIFF file".
  std::string files;
  /// Why a file is passed over, or empty if it is an input.
  std::function<std::string(const std::filesystem::path&)> why_not;
  /// The same for a hidden file, which never is an input. Empty says nothing, as for what file managers and
  /// other programs keep for themselves.
  std::function<std::string(const std::filesystem::path&)> why_not_hidden;
};

inline constexpr std::string_view only_hidden =
    "it is hidden; give it as an input, or take the dot off its name";

/// Puts each folder's files in its place. Throws FileError for a folder without any.
Inputs list_inputs(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                   const Sought& sought);

/// Whether the output is a folder, or is to be one.
bool is_batch(const std::filesystem::path& output);
/// Whether an earlier run has made this output.
bool is_there(const std::filesystem::path& output);

/// Gives an input's output.
using Naming = std::function<std::filesystem::path(const std::filesystem::path&)>;

/// A batch that writes into the folder of its inputs finds its own results there when it is resumed.
void leave_out_results(const Naming& output_of, Inputs& found);
/// Throws ArgumentError if an output would replace an input, or two inputs would get the same.
void check_outputs(const std::vector<std::filesystem::path>& files, const Naming& output_of);
/// Throws FileError if the input is not there or the output is protected. A file that is there and cannot be
/// read is one bad input, which a batch goes on without.
void check_names(const std::filesystem::path& input, const std::filesystem::path& output);
void make_folder(const std::filesystem::path& folder);

}  // namespace pixkiln::jobs::batch
