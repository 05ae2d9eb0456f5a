#pragma once

#include <mutex>

#include "modules/pdf/objects.hpp"

namespace pixkiln::pdf {

class Input : public io::PdfInput {
 public:
  explicit Input(io::PdfSource source);

  [[nodiscard]] int pages() const override { return static_cast<int>(pages_.size()); }
  [[nodiscard]] bool is_signed() const override { return is_signed_; }
  [[nodiscard]] io::PdfPageFacts facts(int page) const override;
  [[nodiscard]] io::PdfPixels pixels(int page, io::Annotations annotations) const override;

  /// These two are for when no other thread uses it any more. A page has all that it inherits.
  [[nodiscard]] QPDF& document() { return document_; }
  [[nodiscard]] Object page(int number) const { return pages_[number]; }

 private:
  io::PdfSource source_;
  mutable std::mutex mutex_;
  mutable QPDF document_;
  std::vector<Object> pages_;
  bool is_signed_ = false;
};

}  // namespace pixkiln::pdf
