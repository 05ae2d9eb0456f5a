#include "modules/pdf/navigation.hpp"

#include <cmath>
#include <qpdf/QPDFNameTreeObjectHelper.hh>

namespace pixkiln::pdf {
namespace {

void visit_within(Object object, const std::function<void(Object&)>& visit) {
  if (!object.isArray() && !object.isDictionary()) return;
  visit(object);
  std::vector<Object> children = items(object);
  if (object.isDictionary()) {
    for (const auto& [key, value] : object.getDictAsMap()) children.push_back(value);
  }
  for (Object& child : children) {
    if (!child.isIndirect()) visit_within(child, visit);
  }
}

// Each array and dictionary once.
void visit_all(QPDF& document, const std::function<void(Object&)>& visit) {
  for (const Object& object : document.getAllObjects()) visit_within(object, visit);
  // It has also read objects that nothing uses, whose damage is no loss.
  document.getWarnings();
}

// Null if the document has none of that name.
Object named_destination(QPDF& document, Object name) {
  Object found = Object::newNull();
  if (name.isName()) found = entry(entry(document.getRoot(), "/Dests"), name.getName());
  if (Object tree = entry(entry(document.getRoot(), "/Names"), "/Dests");
      name.isString() && tree.isDictionary())
    QPDFNameTreeObjectHelper(tree, document).findObject(name.getUTF8Value(), found);
  return found.isArray() ? found : entry(found, "/D");
}

std::vector<Object> top_bookmarks(QPDF& document) {
  std::vector<Object> bookmarks;
  std::set<QPDFObjGen> seen;
  for (Object next = entry(entry(document.getRoot(), "/Outlines"), "/First");
       next.isDictionary() && seen.insert(next.getObjGen()).second; next = entry(next, "/Next"))
    bookmarks.push_back(next);
  return bookmarks;
}

}  // namespace

void redirect(QPDF& document, const std::map<QPDFObjGen, Object>& successors) {
  visit_all(document, [&](Object& object) {
    // A destination is a page, a way to show it, and perhaps numbers.
    std::vector<Object> parts = items(object);
    if (parts.size() < 2 || !parts[1].isName()) return;
    if (const auto found = successors.find(parts[0].getObjGen()); found != successors.end())
      object.setArrayFromVector({found->second, Object::newName("/Fit")});
  });
}

void spell_out_destinations(QPDF& document) {
  visit_all(document, [&](Object& object) {
    const char* key = entry(object, "/S").isNameAndEquals("/GoTo") ? "/D" : "/Dest";
    if (Object place = named_destination(document, entry(object, key)); place.isArray())
      object.replaceKey(key, place);
  });
}

void append_bookmarks(QPDF& target, QPDF& source) {
  const std::vector<Object> added = top_bookmarks(source);
  if (added.empty()) return;
  std::vector<Object> all = top_bookmarks(target);
  for (const Object& bookmark : added) all.push_back(copied_into(target, source, bookmark));
  Object outlines = target.makeIndirectObject(Object::parse("<< /Type /Outlines >>"));
  double shown = 0;
  for (std::size_t index = 0; index < all.size(); ++index) {
    all[index].replaceKey("/Parent", outlines);
    all[index].replaceKey("/Prev", index > 0 ? all[index - 1] : Object::newNull());
    all[index].replaceKey("/Next", index + 1 < all.size() ? all[index + 1] : Object::newNull());
    shown += 1 + std::max(0.0, number_or(entry(all[index], "/Count"), 0));
  }
  outlines.replaceKey("/First", all.front());
  outlines.replaceKey("/Last", all.back());
  outlines.replaceKey("/Count", Object::newInteger(std::llround(shown)));
  target.getRoot().replaceKey("/Outlines", outlines);
}

}  // namespace pixkiln::pdf
