#include "jobs/pages.hpp"

namespace pixkiln {

JobReport run(const std::filesystem::path& input, const std::vector<ImageFunction>& operations,
              const std::filesystem::path& output, const Context& context, const JobControl& control) {
  const auto process = [&](Image image) {
    for (const ImageFunction& operation : operations) image = operation(image);
    return CleanPage{image, {}};
  };
  const jobs::Document document{{input}, output};
  jobs::check_names(document);
  return jobs::process_pages({document}, {process}, context, control);
}

}  // namespace pixkiln
