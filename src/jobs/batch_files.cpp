#include "jobs/batch_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "base/file_names.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::jobs::batch {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_in_order(const fs::path& folder) try {
  std::vector<fs::path> entries(fs::directory_iterator{folder}, fs::directory_iterator{});
  std::ranges::sort(entries, precedes_naturally);
  return entries;
} catch (const fs::filesystem_error& error) {
  throw FileError(fmt::format("{}: cannot open: {}", folder.string(), error.code().message()));
}

void add_folder(const fs::path& folder, const Sought& sought, Inputs& found) {
  const std::size_t files_before = found.files.size();
  const std::size_t passed_before = found.passed_over.size();
  for (const fs::path& path : entries_in_order(folder)) {
    const bool is_hidden = path.filename().native().starts_with('.');
    std::string why = is_hidden         ? sought.why_not_hidden(path)
                      : is_folder(path) ? "it is a folder; give it as an input to take its " + sought.items
                                        : sought.why_not(path);
    if (!why.empty()) {
      found.passed_over.push_back({path, std::move(why)});
    } else if (!is_hidden) {
      found.files.push_back(path);
    }
  }
  if (found.files.size() > files_before) return;
  std::string message = fmt::format("{}: the folder has no {}", folder.string(), sought.files);
  for (const auto& [file, reason] : std::span(found.passed_over).subspan(passed_before))
    message += fmt::format("\n  {}: {}", file.string(), reason);
  throw FileError(message);
}

}  // namespace

Inputs list_inputs(const std::vector<fs::path>& inputs, const fs::path& output, const Sought& sought) {
  Inputs found;
  for (const fs::path& input : inputs)
    is_folder(input) ? add_folder(input, sought, found) : found.files.push_back(input);
  if (found.passed_over.empty()) return found;
  // What the caller named is not passed over, though it also lies in one of the folders.
  std::set<FileIdentity> named(inputs.begin(), inputs.end());
  if (is_folder(output)) named.emplace(output);
  std::erase_if(found.passed_over,
                [&](const PassedOver& entry) { return named.contains(FileIdentity(entry.file)); });
  return found;
}

bool is_batch(const fs::path& output) {
  return is_folder(output) || output.native().ends_with('/');
}

// An output is never empty, though another program may have made an empty file of its name.
bool is_there(const fs::path& output) {
  std::error_code no_file;
  return fs::file_size(output, no_file) > 0 && !no_file;
}

void leave_out_results(const Naming& output_of, Inputs& found) {
  std::map<FileIdentity, fs::path> source_of_output;
  for (const fs::path& file : found.files) {
    if (const FileIdentity output(output_of(file)); output != FileIdentity(file))
      source_of_output.emplace(output, file);
  }
  std::erase_if(found.files, [&](const fs::path& file) {
    const auto source = source_of_output.find(FileIdentity(file));
    if (source == source_of_output.end() || !is_there(file)) return false;
    found.passed_over.push_back({file, "it is taken for the result of " + source->second.string()});
    return true;
  });
}

void check_outputs(const std::vector<fs::path>& files, const Naming& output_of) {
  std::map<FileIdentity, const fs::path*> inputs;
  for (const fs::path& file : files) inputs.emplace(FileIdentity(file), &file);
  std::map<FileIdentity, const fs::path*> source_of_output;
  for (const fs::path& file : files) {
    const fs::path output = output_of(file);
    const FileIdentity identity(output);
    if (const auto input = inputs.find(identity); input != inputs.end()) {
      throw ArgumentError(fmt::format("{} would be replaced by the result of {}; choose another folder",
                                      input->second->string(), file.string()));
    }
    if (const auto [earlier, fresh] = source_of_output.emplace(identity, &file); !fresh) {
      throw ArgumentError(fmt::format("{} and {} would both become {}; rename one", earlier->second->string(),
                                      file.string(), output.string()));
    }
  }
}

void check_names(const fs::path& input, const fs::path& output) {
  if (std::error_code absent; !fs::exists(fs::symlink_status(input, absent))) check_readable(input);
  check_replaceable(output);
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw FileError(fmt::format("{}: cannot make the folder: {}", folder.string(), error.message()));
}

}  // namespace pixkiln::jobs::batch
