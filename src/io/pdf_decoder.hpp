// The pages of a PDF as images.
#pragma once

#include "io/image_file.hpp"
#include "io/pdf_module.hpp"

namespace pixkiln::io {

/// Null if the file is in another format.
std::shared_ptr<PdfInput> pdf_of(const ImageFile& file);

/// As ImageFile::decode() of a PDF, but without form fields and notes, for an output that keeps those.
HostImage decode_without_annotations(const ImageFile& file, int page);

bool is_pdf(const std::filesystem::path& path);

/// Empty if PDFs can be read. Otherwise it names what to install.
std::string why_pdfs_are_unreadable();

}  // namespace pixkiln::io
