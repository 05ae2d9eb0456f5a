// The invisible text over a scan: that which a page had, and that which OCR found.
#pragma once

#include "modules/pdf/objects.hpp"

namespace pixkiln::pdf {

struct Content {
  Object stream;
  /// Its own dictionary, with its own /XObject.
  Object resources;
};

/// The page's text, all of it invisible, without its images and paths.
Content text_alone(QPDF& document, const Object& page);

/// Brings the text that OCR found into one document.
class FoundText {
 public:
  explicit FoundText(QPDF& document) : document_(document) {}

  /// A form that fills the unit square with the only page of `file`.
  Object as_form(const std::string& file);

 private:
  QPDF& document_;
  /// Every page has the same font, which is stored once.
  Object resources_ = Object::newNull();
};

}  // namespace pixkiln::pdf
