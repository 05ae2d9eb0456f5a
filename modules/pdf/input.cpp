#include "modules/pdf/input.hpp"

#include <algorithm>
#include <qpdf/BufferInputSource.hh>

#include "modules/pdf/assembly.hpp"
#include "modules/pdf/excerpt.hpp"

namespace pixkiln::pdf {
namespace {

// What has been read of a mapped file counts as the process's memory, until it is given back.
class ForgetfulSource : public BufferInputSource {
 public:
  explicit ForgetfulSource(const io::PdfSource& source)
      : BufferInputSource(
            "input", new Buffer(const_cast<std::uint8_t*>(source.bytes.data()), source.bytes.size()), true),
        forget_(source.forget) {}

  std::size_t read(char* buffer, std::size_t length) override {
    const std::size_t count = BufferInputSource::read(buffer, length);
    // A read at a new place brings its whole neighbourhood into memory.
    constexpr qpdf_offset_t neighbourhood = 64 << 10;
    constexpr std::size_t most_held = 1 << 20;
    held_ += std::abs(getLastOffset() - last_end_) > neighbourhood / 2 ? count + neighbourhood : count;
    last_end_ = tell();
    if (held_ > most_held) {
      forget_();
      held_ = 0;
    }
    return count;
  }

 private:
  std::function<void()> forget_;
  std::size_t held_ = 0;
  qpdf_offset_t last_end_ = 0;
};

bool has_signature(const Object& fields, std::set<QPDFObjGen>& seen, int depth) {
  for (Object& field : items(fields)) {
    if (depth == deepest_form || (field.isIndirect() && !seen.insert(field.getObjGen()).second)) continue;
    if (entry(entry(field, "/V"), "/ByteRange").isArray()) return true;
    if (has_signature(entry(field, "/Kids"), seen, depth + 1)) return true;
  }
  return false;
}

std::shared_ptr<io::PdfInput> open_input(io::PdfSource source) {
  return reading([&] { return std::make_shared<Input>(std::move(source)); });
}

}  // namespace

Input::Input(io::PdfSource source) : source_(std::move(source)) {
  document_.setSuppressWarnings(true);
  // What can be salvaged may lack pages, or be an older state of the document.
  document_.setAttemptRecovery(false);
  document_.processInputSource(std::make_shared<ForgetfulSource>(source_));
  const double stated = number_or(entry(entry(document_.getRoot(), "/Pages"), "/Count"), 0);
  source_.check_pages(static_cast<std::size_t>(std::clamp(stated, 0.0, 1e15)));
  document_.pushInheritedAttributesToPage();
  pages_ = document_.getAllPages();
  source_.check_pages(pages_.size());
  const bool all_there = std::ranges::all_of(pages_, [](Object page) { return page.isDictionary(); });
  if (!all_there || static_cast<double>(pages_.size()) < stated)
    throw_damaged("some of its pages are missing");
  if (pages_.empty()) throw io::BadFile("the PDF has no pages");
  std::set<QPDFObjGen> seen;
  is_signed_ = has_signature(entry(entry(document_.getRoot(), "/AcroForm"), "/Fields"), seen, 0);
  // qpdf has mended the tree of pages, all of which are there.
  document_.getWarnings();
}

io::PdfPageFacts Input::facts(int page) const {
  const std::scoped_lock lock(mutex_);
  return reading([&] {
    const io::PdfPageFacts found = survey_page(pages_[page]).facts;
    check_warnings(document_);
    return found;
  });
}

io::PdfPixels Input::pixels(int page, io::Annotations annotations) const {
  return reading([&] {
    std::unique_lock lock(mutex_);
    const Excerpt excerpt = cut_out(document_, pages_[page], annotations, source_);
    check_warnings(document_);
    lock.unlock();
    return decode(excerpt);
  });
}

PIXKILN_MODULE_ENTRY const io::PdfModule PIXKILN_PDF_MODULE{open_input, assemble};

}  // namespace pixkiln::pdf
