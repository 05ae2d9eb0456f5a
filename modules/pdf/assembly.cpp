#include "modules/pdf/assembly.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "modules/pdf/input.hpp"
#include "modules/pdf/navigation.hpp"
#include "modules/pdf/repaint.hpp"

// These come after objects.hpp, which sets qpdf up.
#include <qpdf/QPDFAcroFormDocumentHelper.hh>
#include <qpdf/QPDFPageLabelDocumentHelper.hh>
#include <qpdf/QPDFWriter.hh>

namespace pixkiln::pdf {
namespace {

using Entries = std::span<const io::PdfEntry>;
using Fate = io::PdfEntry::Fate;

class Output : public Pipeline {
 public:
  explicit Output(const io::PdfAssembly& assembly) : Pipeline("output", nullptr), assembly_(assembly) {}

  void write(const unsigned char* data, std::size_t size) override {
    assembly_.write(io::text_of({data, size}));
  }
  void finish() override {}

 private:
  const io::PdfAssembly& assembly_;
};

Input& input_of(const io::PdfEntry& from) {
  return static_cast<Input&>(*from.input);
}

template <typename Work>
void reading_input(const io::PdfEntry& from, Work work) {
  if (!from.input) return reading(work);
  io::blaming(from.input_name, [&] { reading(work); });
}

class Assembler {
 public:
  explicit Assembler(const io::PdfAssembly& assembly) : assembly_(assembly) {
    blank_.emptyPDF();
    if (assembly.made_pages != nullptr) {
      made_.setSuppressWarnings(true);
      made_.processFile("made pages", assembly.made_pages, false);
    }
    for (const io::PdfEntry& each : assembly.entries) {
      if (!each.input || (!inputs_.empty() && inputs_.back()->input == each.input)) continue;
      inputs_.push_back(&each);
    }
    if (!inputs_.empty()) target_ = &input_of(*inputs_[0]).document();
  }

  void run() {
    for (Entries rest = assembly_.entries; !rest.empty();) {
      const auto end =
          std::ranges::find_if(rest, [&](const auto& each) { return each.input != rest[0].input; });
      reading_input(rest[0], [&] { add_input({rest.begin(), end}); });
      rest = {end, rest.end()};
    }
    set_pages();
    write();
  }

 private:
  // The entries of one PDF, or of a run of other files.
  void add_input(Entries entries) {
    QPDF& document = entries[0].input ? input_of(entries[0]).document() : *target_;
    std::vector<Object> pages = pages_of(document, entries);
    label(document, entries);
    if (entries[0].input) leave_out_dropped(document, entries, pages);
    std::erase_if(pages, [](Object& page) { return page.isNull(); });
    if (&document != target_) bring_over(document, pages);
    pages_.insert(pages_.end(), pages.begin(), pages.end());
  }

  // One for each entry, and null for one that is dropped.
  std::vector<Object> pages_of(QPDF& document, Entries entries) {
    FoundText found_text(document);
    std::vector<Object> pages(entries.size(), Object::newNull());
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const io::PdfEntry& each = entries[index];
      if (each.fate == Fate::dropped) continue;
      if (pages[index].isNull()) {
        pages[index] = each.input ? input_of(each).page(each.input_page)
                                  : document.makeIndirectObject(Object::parse("<< /Type /Page >>"));
      }
      if (each.fate == Fate::copied) continue;
      if (each.input && each.side == io::PdfEntry::Side::left && entries[index + 1].fate == Fate::made)
        pages[index + 1] = split_off_right_half(document, pages[index], each.turned);
      const Object made = document.copyForeignObject(made_.getAllPages().at(made_count_++));
      const Object text = each.text.empty() ? Object::newNull() : found_text.as_form(each.text);
      repaint(document, pages[index], made, text, each);
    }
    return pages;
  }

  // What led to a dropped page leads to the next one that is kept, or else to the last.
  static void leave_out_dropped(QPDF& document, Entries entries, std::vector<Object> pages) {
    std::map<QPDFObjGen, Object> successors;
    const auto last = std::find_if(pages.rbegin(), pages.rend(), [](Object& page) { return !page.isNull(); });
    Object next = last == pages.rend() ? Object::newNull() : *last;
    for (std::size_t index = entries.size(); index-- > 0;) {
      if (!pages[index].isNull()) next = pages[index];
      const QPDFObjGen original = input_of(entries[index]).page(entries[index].input_page).getObjGen();
      if (pages[index].isNull()) successors.emplace(original, next);
    }
    // The other half of a spread may have been kept.
    for (Object& page : pages) successors.erase(page.getObjGen());
    if (successors.empty()) return;
    redirect(document, successors);
    for (const auto& [dropped, successor] : successors) document.replaceObject(dropped, Object::newNull());
  }

  // Labels such as "iv" go by the index of a page, which may have changed.
  void label(QPDF& document, Entries entries) {
    QPDFPageLabelDocumentHelper old(document);
    const bool is_labelled = entries[0].input && old.hasPageLabels();
    has_labels_ |= is_labelled;
    auto index = std::ssize(pages_);
    for (const io::PdfEntry& each : entries) {
      if (each.fate == Fate::dropped) continue;
      Object own = is_labelled ? old.getLabelForPage(each.input_page) : Object::newNull();
      labels_ += fmt::format("{} {}\n", index,
                             own.isNull() ? fmt::format("<< /S /D /St {} >>", index + 1) : plain(own));
      ++index;
    }
  }

  // As text that names no object of its document.
  static std::string plain(Object dictionary) {
    dictionary.makeDirect();
    return dictionary.unparse();
  }

  void bring_over(QPDF& document, std::vector<Object>& pages) {
    spell_out_destinations(document);
    QPDFAcroFormDocumentHelper their_form(document);
    // qpdf loses a link to a page that it has not copied yet, so the annotations come second.
    std::vector<Object> copies;
    for (Object& page : pages) {
      const Object annotations = entry(page, "/Annots");
      page.removeKey("/Annots");
      // It would name a part of the target's logical structure.
      page.removeKey("/StructParents");
      copies.push_back(target_->copyForeignObject(page));
      page.replaceKey("/Annots", annotations);
    }
    QPDFAcroFormDocumentHelper form(*target_);
    for (std::size_t index = 0; index < pages.size(); ++index)
      form.fixCopiedAnnotations(copies[index], pages[index], their_form);
    append_bookmarks(*target_, document);
    pages = copies;
  }

  void set_pages() {
    Object tree = target_->makeIndirectObject(Object::parse("<< /Type /Pages >>"));
    for (Object& page : pages_) page.replaceKey("/Parent", tree);
    tree.replaceKey("/Kids", Object::newArray(pages_));
    tree.replaceKey("/Count", Object::newInteger(std::ssize(pages_)));
    Object catalog = target_->getRoot();
    catalog.replaceKey("/Pages", tree);
    target_->updateAllPagesCache();
    if (has_labels_) catalog.replaceKey("/PageLabels", Object::parse("<< /Nums [" + labels_ + "] >>"));
    // Only what is found while writing means a loss.
    for (const io::PdfEntry* from : inputs_) input_of(*from).document().getWarnings();
  }

  void write() {
    Output output(assembly_);
    QPDFWriter writer(*target_);
    writer.setOutputPipeline(&output);
    writer.setStreamDataMode(qpdf_s_preserve);
    writer.setExtraHeaderText(std::string(io::assembled_pdf_mark));
    // That of the made pages.
    writer.setMinimumPDFVersion("1.4");
    for (const io::PdfEntry* from : inputs_)
      writer.setMinimumPDFVersion(input_of(*from).document().getPDFVersion());
    // Unless it is asked, qpdf 12.2 drops the encryption of a file whose streams it only copies.
    if (target_->isEncrypted()) writer.copyEncryptionParameters(*target_);
    // qpdf cannot do both.
    writer.setDeterministicID(!target_->isEncrypted());
    writer.write();
    for (const io::PdfEntry* from : inputs_)
      reading_input(*from, [&] { check_warnings(input_of(*from).document()); });
  }

  const io::PdfAssembly& assembly_;
  QPDF made_;
  std::size_t made_count_ = 0;
  QPDF blank_;
  QPDF* target_ = &blank_;
  /// The first entry of each PDF.
  std::vector<const io::PdfEntry*> inputs_;
  std::vector<Object> pages_;
  std::string labels_;
  bool has_labels_ = false;
};

}  // namespace

void assemble(const io::PdfAssembly& assembly) {
  reading([&] { Assembler(assembly).run(); });
}

}  // namespace pixkiln::pdf
