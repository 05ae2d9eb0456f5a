#include "pixkiln/run.hpp"

#include "base/file_names.hpp"
#include "files/page_writer.hpp"
#include "jobs/pages.hpp"
#include "pixkiln/profiles.hpp"

namespace pixkiln {

JobReport run(const std::filesystem::path& input, const std::vector<ImageFunction>& operations,
              const std::filesystem::path& output, const Context& context, const JobControl& control) {
  return run_with(input, operations, output, {}, context, control);
}

JobReport run_with(const std::filesystem::path& input, const std::vector<ImageFunction>& operations,
                   const std::filesystem::path& output, const RunOptions& options, const Context& context,
                   const JobControl& control) {
  const jobs::Document document{{input}, output};
  input == "-" ? check_replaceable(output) : jobs::check_names(document);
  const files::PageWriter writer(output, options.file);
  const io::Format& format = writer.format();
  std::vector<std::string> omissions;
  const auto process = [&](Image image) {
    for (const ImageFunction& operation : operations) image = operation(image);
    if (options.strip) image = strip(image);
    // Such a format has one page, so no other thread comes here.
    if (format.omissions != nullptr) omissions = format.omissions(image.metadata(), image.shape());
    // Any operation might move the pixels.
    return std::vector{page::RenderedPage{.page = {image, {}}, .moved = !operations.empty()}};
  };
  JobReport report = jobs::process_pages(
      {document}, {.process = process, .file = options.file, .reads_pipes = true}, context, control);
  for (const std::string& omission : omissions) {
    if (control.notice) control.notice(output.string() + ": " + omission);
  }
  return report;
}

}  // namespace pixkiln
