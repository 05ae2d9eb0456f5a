// Writes a job's pages into the first PDF among its inputs, so that all else in that document stays.
#pragma once

#include "io/pdf_module.hpp"

namespace pixkiln::pdf {

void assemble(const io::PdfAssembly& assembly);

}  // namespace pixkiln::pdf
