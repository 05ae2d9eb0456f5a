#include "jobs/scan_parts.hpp"

#include "io/pdf_module.hpp"
#include "jobs/scan_plan.hpp"

namespace pixkiln::jobs {

void check_joining(const std::filesystem::path& output) {
  std::ignore = io::pdf_module(output.string() + ": this PDF is joined from the workers' parts");
}

JobReport scan_part(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& part,
                    const ScanOptions& options, const Context& context, const JobControl& control) {
  ScanPlan plan = plan_scan(inputs, part, options);
  plan.batch = true;
  // That the part is left out is nothing to the user, who does not know of it.
  JobControl about_inputs = control;
  about_inputs.notice = [&](const std::string& message) {
    if (control.notice && !message.starts_with(part.native())) control.notice(message);
  };
  return run_scan(plan, options, context, about_inputs);
}

}  // namespace pixkiln::jobs
