#include "modules/pdf/text_layers.hpp"

#include <fmt/format.h>

#include <qpdf/Pl_String.hh>

#include "modules/pdf/survey.hpp"

namespace pixkiln::pdf {
namespace {

void mark_as_form(Object stream, const Object& resources, const Object& bounds, const Object& matrix) {
  Object form = stream.getDict();
  form.replaceKey("/Type", Object::newName("/XObject"));
  form.replaceKey("/Subtype", Object::newName("/Form"));
  form.replaceKey("/Resources", resources);
  form.replaceKey("/BBox", bounds);
  form.replaceKey("/Matrix", matrix);
}

// The survey has made sure that the forms end.
Content without_paint(QPDF& document, const Object& content, const Object& resources) {
  Object forms = Object::newDictionary();
  int form_count = 0;
  std::string text = "3 Tr\n";
  for_each_operator(content, [&](const std::string& name, std::vector<Object>& operands) {
    if (is_one_of(name, {"BI", "ID", "EI", "sh", "Tr"})) return;
    if (paints_path(name)) {
      text += "n\n";
    } else if (name != "Do") {
      for (Object& operand : operands) text += operand.unparse() + ' ';
      text += name + '\n';
    } else if (const Object used = entry(entry(resources, "/XObject"), operands.at(0).getName());
               !entry(used, "/Subtype").isNameAndEquals("/Image")) {
      Object own = entry(used, "/Resources");
      const Content inner = without_paint(document, used, own.isDictionary() ? own : resources);
      mark_as_form(inner.stream, inner.resources, entry(used, "/BBox"), entry(used, "/Matrix"));
      const std::string form_name = fmt::format("/OldText{}", form_count++);
      forms.replaceKey(form_name, inner.stream);
      text += form_name + " Do\n";
    }
  });
  Content kept{compact_stream(document, text), own_dictionary(resources)};
  kept.resources.replaceKey("/XObject", forms);
  return kept;
}

}  // namespace

Content text_alone(QPDF& document, const Object& page) {
  return without_paint(document, page, entry(page, "/Resources"));
}

Object FoundText::as_form(const std::string& file) {
  QPDF found;
  found.setSuppressWarnings(true);
  found.processMemoryFile("text", file.data(), file.size());
  // Its streams must outlive it.
  found.setImmediateCopyFrom(true);
  Object page = found.getAllPages().at(0);
  if (resources_.isNull()) resources_ = copied_into(document_, found, entry(page, "/Resources"));
  std::string text;
  Pl_String end("text", nullptr, text);
  page.pipePageContents(&end);
  const Frame frame = frame_of(page);
  const Object form = compact_stream(document_, text);
  Object to_square = Object::newArray(Object::Matrix());
  // qpdf's usual six decimals would shift the words at the far edge.
  constexpr int decimals = 10;
  to_square.setArrayItem(0, Object::newReal(1 / frame.width(), decimals));
  to_square.setArrayItem(3, Object::newReal(1 / frame.height(), decimals));
  mark_as_form(form, resources_, Object::newArray(frame.box), to_square);
  return form;
}

}  // namespace pixkiln::pdf
