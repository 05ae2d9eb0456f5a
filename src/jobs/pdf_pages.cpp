#include "jobs/pdf_pages.hpp"

#include <fmt/format.h>

#include "base/syntax.hpp"

namespace pixkiln::jobs {

bool keeps_text_layer(const Page& page, const PageResult& result) {
  return page.pdf_facts.has_text_layer && !result.moved;
}

io::PdfEntry pdf_entry(const Page& page, PageResult& result, const std::string& file) {
  using enum io::PdfEntry::Side;
  const Half half = result.facts.half;
  return {.fate = result.fate,
          .input = page.pdf,
          .input_name = file,
          .input_page = page.number,
          .keeps_text_layer = keeps_text_layer(page, result),
          .turned = result.facts.turned,
          .side = half == Half::whole ? whole : (half == Half::left ? left : right),
          .text = std::move(result.text)};
}

std::vector<std::string> pdf_notices(const Page& page, const std::string& file, bool into_pdf,
                                     bool with_ocr) {
  std::vector<std::string> notices;
  const auto tell = [&](bool applies, std::string_view what) {
    if (applies) notices.push_back(fmt::format("{}: {}", file, what));
  };
  const auto& [content, has_text_layer, has_annotations] = page.pdf_facts;
  const bool is_typeset = content == io::PdfContent::typeset;
  tell(page.number == 0 && page.pdf->is_signed(), "its digital signature does not hold for the result");
  if (!into_pdf) {
    tell(is_typeset || has_text_layer || has_annotations,
         "its text, drawings, links and forms remain only as pixels; a .pdf output keeps them");
    return notices;
  }
  tell(is_typeset, "pages of real text or drawings are not scans, and are copied as they are");
  for (const PageResult& result : page.results) {
    if (result.fate != io::PdfEntry::Fate::made) continue;
    tell(has_text_layer && result.moved && !with_ocr,
         fmt::format("the old text layer is dropped from pages that moved; scan with {} makes a new one",
                     spell_option("ocr")));
    tell(has_text_layer && !result.moved && with_ocr,
         "pages that did not move keep their old text layer, and are not read again");
    tell(has_annotations && result.moved,
         "on pages that moved, links, notes and form fields may no longer lie over what they marked");
  }
  return notices;
}

}  // namespace pixkiln::jobs
