// The `ocr` option of a scan.
#pragma once

#include "io/ocr_module.hpp"

namespace pixkiln::jobs {

/// Throws ArgumentError for what is no list of languages. Throws FileError, which names the package to
/// install, if a module or a language is missing.
void check_ocr(const std::string& languages);

std::unique_ptr<io::TextReader> start_ocr(const std::string& languages);

}  // namespace pixkiln::jobs
