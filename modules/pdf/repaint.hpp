// Gives a page of a document new pixels. It stays the same object, so all that points to it still does.
#pragma once

#include "modules/pdf/text_layers.hpp"

namespace pixkiln::pdf {

/// `made` is a page of the same document that is in no tree of pages. It has the new images, upright.
/// `found_text` is null, or a form on the unit square.
void repaint(QPDF& document, Object page, const Object& made, Object found_text, const io::PdfEntry& how);

/// A second page for the right half of a spread. It takes the annotations that lie there.
Object split_off_right_half(QPDF& document, Object page, int turned);

}  // namespace pixkiln::pdf
