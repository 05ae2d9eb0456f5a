// Keeps bookmarks and links true when pages are dropped, and when documents are joined.
#pragma once

#include "modules/pdf/objects.hpp"

namespace pixkiln::pdf {

/// Whatever leads to one of the keys then leads to its page.
void redirect(QPDF& document, const std::map<QPDFObjGen, Object>& successors);

/// Puts the place itself wherever a bookmark or link has its name, which another document would not know.
void spell_out_destinations(QPDF& document);

/// After those of `target`. The pages must have been copied already.
void append_bookmarks(QPDF& target, QPDF& source);

}  // namespace pixkiln::pdf
