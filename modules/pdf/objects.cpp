#include "modules/pdf/objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <qpdf/Pl_Flate.hh>
#include <qpdf/Pl_String.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

namespace pixkiln::pdf {
namespace {

class OperatorParser : public Object::ParserCallbacks {
 public:
  explicit OperatorParser(const TakeOperator& take) : take_(take) {}

  using ParserCallbacks::handleObject;
  void handleObject(Object object) override {
    if (!object.isOperator()) return operands_.push_back(object);
    take_(object.getOperatorValue(), operands_);
    operands_.clear();
  }
  void handleEOF() override {}

 private:
  const TakeOperator& take_;
  std::vector<Object> operands_;
};

// Slips that many programs make, and by which nothing is lost.
bool is_harmless(std::string_view warning) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{
          "duplicated key", "expected endobj", "stream keyword", "has offset 0", "may still be valid",
          "reported number of objects", "name with stray #", "empty object treated as null"},
      [&](std::string_view words) { return warning.find(words) != std::string_view::npos; });
}

}  // namespace

Object entry(Object holder, const std::string& key) {
  if (holder.isStream()) holder = holder.getDict();
  return holder.isDictionary() ? holder.getKey(key) : Object::newNull();
}

std::vector<Object> items(Object array) {
  return array.isArray() ? array.getArrayAsVector() : std::vector<Object>();
}

double number_or(Object number, double otherwise) {
  return number.isNumber() ? number.getNumericValue() : otherwise;
}

Object own_dictionary(Object dictionary) {
  return dictionary.isDictionary() ? Object::newDictionary(dictionary.getDictAsMap())
                                   : Object::newDictionary();
}

Object copied_into(QPDF& target, QPDF& source, Object object) {
  if (object.isIndirect()) return target.copyForeignObject(object);
  return target.copyForeignObject(source.makeIndirectObject(object.shallowCopy()));
}

Object compact_stream(QPDF& document, const std::string& content) {
  std::string deflated;
  Pl_String end("content", nullptr, deflated);
  Pl_Flate deflate("content", &end, Pl_Flate::a_deflate);
  deflate.writeString(content + '\n');
  deflate.finish();
  Object stream = Object::newStream(&document);
  stream.replaceStreamData(deflated, Object::newName("/FlateDecode"), Object::newNull());
  return stream;
}

void for_each_operator(Object page_or_form, const TakeOperator& take) {
  OperatorParser parser(take);
  if (page_or_form.isStream()) return page_or_form.parseAsContents(&parser);
  if (!entry(page_or_form, "/Contents").isNull()) page_or_form.parsePageContents(&parser);
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool paints_path(std::string_view name) {
  return is_one_of(name, {"f", "F", "f*", "S", "s", "B", "B*", "b", "b*"});
}

bool shows_text(std::string_view name) {
  return is_one_of(name, {"Tj", "TJ", "'", "\""});
}

void throw_damaged(std::string_view cause) {
  throw io::BadFile(fmt::format("the PDF is damaged or cut short ({}); `qpdf IN OUT` may mend it", cause));
}

void check_warnings(QPDF& document) {
  for (const QPDFExc& warning : document.getWarnings()) {
    if (!is_harmless(warning.getMessageDetail())) throw_damaged(warning.getMessageDetail());
  }
}

double Frame::width() const {
  return points * (is_sideways() ? box.ury - box.lly : box.urx - box.llx);
}

double Frame::height() const {
  return points * (is_sideways() ? box.urx - box.llx : box.ury - box.lly);
}

Matrix Frame::from_unit_square() const {
  const double across = box.urx - box.llx;
  const double up = box.ury - box.lly;
  if (rotation == 90) return {0, up, -across, 0, box.urx, box.lly};
  if (rotation == 180) return {-across, 0, 0, -up, box.urx, box.ury};
  if (rotation == 270) return {0, -up, across, 0, box.llx, box.ury};
  return {across, 0, 0, up, box.llx, box.lly};
}

Frame frame_of(const Object& page) {
  // Viewers show a page that states no size as Letter.
  Frame frame{Box(0, 0, 612, 792)};
  const auto box_of = [&](const char* key) {
    Object box = entry(page, key);
    return box.isRectangle() ? Matrix().transformRectangle(box.getArrayAsRectangle()) : Box();
  };
  if (const Box media = box_of("/MediaBox"); area(media) > 0) frame.box = media;
  if (const Box shown = overlap(frame.box, box_of("/CropBox")); area(shown) > 0) frame.box = shown;
  const int degrees = static_cast<int>(std::fmod(number_or(entry(page, "/Rotate"), 0), 360));
  if (degrees % 90 == 0) frame.rotation = (degrees + 360) % 360;
  if (const double unit = number_or(entry(page, "/UserUnit"), 1); unit > 0) frame.points = unit;
  return frame;
}

Matrix inverse(const Matrix& matrix) {
  const auto [a, b, c, d, e, f] = matrix;
  const double scale = 1 / (a * d - b * c);
  return {d * scale, -b * scale, -c * scale, a * scale, (c * f - d * e) * scale, (b * e - a * f) * scale};
}

Box overlap(const Box& a, const Box& b) {
  return {std::max(a.llx, b.llx), std::max(a.lly, b.lly), std::min(a.urx, b.urx), std::min(a.ury, b.ury)};
}

double area(const Box& box) {
  return std::max(0.0, box.urx - box.llx) * std::max(0.0, box.ury - box.lly);
}

}  // namespace pixkiln::pdf
