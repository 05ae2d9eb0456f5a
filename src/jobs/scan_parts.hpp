// One PDF that several machines make: each scans some of the inputs into a part, and io::join_pdfs() joins
// those.
#pragma once

#include "pixkiln/scan.hpp"

namespace pixkiln::jobs {

/// Throws FileError, which names what to install, if parts cannot be joined here.
void check_joining(const std::filesystem::path& output);

/// scan() into one PDF, but a bad file is a failure in the report. No part is written then, or if all its
/// pages are dropped.
JobReport scan_part(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& part,
                    const ScanOptions& options, const Context& context, const JobControl& control);

}  // namespace pixkiln::jobs
