#include "report_lines.hpp"

#include <utility>

#include "pixkiln/error.hpp"

namespace pixkiln::cli {

ReportLines::ReportLines(std::string path, bool resumed, std::vector<PassedOver> passed_over)
    : path_(std::move(path)), passed_over_(std::move(passed_over)) {
  std::error_code absent;
  grows_ = resumed && path_ != "-" && !std::filesystem::is_other(path_, absent);
}

void ReportLines::add(nlohmann::ordered_json line) {
  names_failure_ = line.contains("error");
  for (const auto& [file, reason] : std::exchange(passed_over_, {}))
    line["passed_over"].push_back({{"file", file.string()}, {"reason", reason}});
  const std::string text = line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  if (grows_) return append(text);
  if (!whole_) whole_.emplace(path_);
  whole_->write(text);
  whole_->flush();
}

JobReport ReportLines::during(const std::function<JobReport()>& job) {
  JobReport outcome;
  try {
    outcome = job();
  } catch (const Error&) {
    if (whole_ && names_failure_) whole_->commit();
    throw;
  }
  if (whole_) whole_->commit();
  return outcome;
}

void ReportLines::append(const std::string& line) const {
  const Stream stream(std::fopen(path_.c_str(), "ae"), std::fclose);
  if (!stream) throw_system_error(path_, "write");
  const std::uintmax_t before = std::filesystem::file_size(path_);
  std::setbuf(stream.get(), nullptr);
  if (std::fputs(line.c_str(), stream.get()) >= 0) return;
  const int cause = errno;
  std::filesystem::resize_file(path_, before);
  errno = cause;
  throw_system_error(path_, "write");
}

}  // namespace pixkiln::cli
