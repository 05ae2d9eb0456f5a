#include "jobs/clips/video_plan.hpp"

#include <fmt/format.h>

#include "base/file_names.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/video_stream.hpp"
#include "jobs/batch_files.hpp"
#include "jobs/clips/settled_options.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::jobs {
namespace {

namespace fs = std::filesystem;

// Such a file counts whatever it holds, so that a damaged clip is an error.
bool is_named_like_a_clip(const fs::path& path) {
  constexpr std::string_view extensions =
      ".3gp .asf .avi .dv .flv .m2t .m2ts .m4v .mkv .mod .mov .mp4 .mpeg .mpg .mts .mxf .ogv .ts .vob .webm "
      ".wmv .y4m";
  return std::ranges::count(split_text(extensions, ' '), lowercase(path.extension().string())) > 0;
}

batch::Sought sought_clips(const VideoOptions& options) {
  const auto why_not = [raw = options.raw.has_value()](const fs::path& path) -> std::string {
    // Bare frames cannot be told from anything else.
    if (raw || is_named_like_a_clip(path) || io::is_clip(path)) return "";
    return is_readable(path) ? "it is not a clip" : "it may not be read";
  };
  const auto why_not_hidden = [](const fs::path& path) {
    return std::string(io::is_clip(path) ? batch::only_hidden : "");
  };
  return {"clips", "clip", why_not, why_not_hidden};
}

// A clip keeps its container, if that can be written and suits the options. Matroska holds any other.
class BatchNames {
 public:
  BatchNames(fs::path folder, const VideoOptions& options) : folder_(std::move(folder)), options_(options) {
    io::check_video_output(folder_ / ("clip" + usual_extension()), options);
  }

  fs::path operator()(const fs::path& input) {
    const std::string own = lowercase(input.extension().string());
    const auto [entry, is_new] = suits_.try_emplace(own);
    if (is_new) entry->second = !options_.web && io::is_container_name(input) && can_write(input);
    return folder_ / input.filename().replace_extension(entry->second ? own : usual_extension());
  }

 private:
  [[nodiscard]] std::string usual_extension() const { return options_.web ? ".mp4" : ".mkv"; }

  [[nodiscard]] bool can_write(const fs::path& name) const try {
    io::check_video_output(name, options_);
    return true;
  } catch (const ArgumentError&) {
    return false;
  }

  fs::path folder_;
  const VideoOptions& options_;
  std::map<std::string, bool> suits_;
};

void plan_one(const std::vector<fs::path>& inputs, const fs::path& output, VideoPlan& plan) {
  if (inputs.size() > 1 || is_folder(inputs[0])) {
    throw ArgumentError(fmt::format("{} holds one clip; for {} give a folder, such as out/", output.string(),
                                    inputs.size() > 1 ? "several inputs" : "a folder of them"));
  }
  const bool finished = plan.options.skip_existing && output != "-" && batch::is_there(output);
  if (!finished) check_replaceable(output);
  plan.clips.push_back({inputs[0], output, finished});
}

void plan_batch(const std::vector<fs::path>& inputs, const fs::path& folder, VideoPlan& plan) {
  if (std::ranges::count(inputs, "-") > 0)
    throw ArgumentError("standard input has no name to give its result; write it to a file, not a folder");
  const batch::Naming output_of = BatchNames(folder, plan.options);
  batch::Inputs found = batch::list_inputs(inputs, folder, sought_clips(plan.options));
  if (plan.options.skip_existing) batch::leave_out_results(output_of, found);
  batch::check_outputs(found.files, output_of);
  for (const fs::path& input : found.files) {
    const fs::path output = output_of(input);
    const bool finished = plan.options.skip_existing && batch::is_there(output);
    if (!finished) batch::check_names(input, output);
    plan.clips.push_back({input, output, finished});
  }
  plan.passed_over = std::move(found.passed_over);
  batch::make_folder(folder);
}

}  // namespace

VideoPlan plan_video(const std::vector<fs::path>& inputs, const fs::path& output,
                     const VideoOptions& options) {
  if (inputs.empty()) throw ArgumentError("video: there are no inputs");
  VideoPlan plan{.batch = batch::is_batch(output), .options = settled(options)};
  plan.batch ? plan_batch(inputs, output, plan) : plan_one(inputs, output, plan);
  return plan;
}

void check_report(const VideoPlan& plan, const fs::path& report) {
  if (report == "-") {
    if (plan.clips[0].output != "-") return;
    throw ArgumentError("the report and the frames cannot both go to standard output");
  }
  if (io::format_of_file(report) != nullptr || io::is_clip(report))
    throw ArgumentError(
        fmt::format("the report would replace {}; give it a name of its own", report.string()));
  JobFiles files;
  for (const VideoPlan::Clip& clip : plan.clips) {
    files.protect(clip.input);
    files.protect(clip.output, "the result");
  }
  files.add_output(report, "the report");
}

}  // namespace pixkiln::jobs
