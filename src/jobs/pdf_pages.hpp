// What is kept of a PDF's page besides its pixels, and what the user is told of the rest.
#pragma once

#include "jobs/page.hpp"

namespace pixkiln::jobs {

/// Whether the page's old text still lies over its words. Only for an output that is a PDF.
bool keeps_text_layer(const Page& page, const PageResult& result);

/// Takes the result's text.
io::PdfEntry pdf_entry(const Page& page, PageResult& result, const std::string& file);

/// For a page of a PDF that has its results. They name no page, so that each is given once for a file.
std::vector<std::string> pdf_notices(const Page& page, const std::string& file, bool into_pdf, bool with_ocr);

}  // namespace pixkiln::jobs
