#include "modules/pdf/repaint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pixkiln::pdf {
namespace {

using Side = io::PdfEntry::Side;

Frame turned_frame(const Object& page, int turned) {
  Frame frame = frame_of(page);
  frame.rotation = (frame.rotation + turned) % 360;
  return frame;
}

bool has_same_size(const Frame& a, const Frame& b) {
  // Rounding to whole pixels changes a side by less, even at 50 dpi.
  constexpr double points = 1.5;
  return std::abs(a.width() - b.width()) < points && std::abs(a.height() - b.height()) < points;
}

// Where the new page lay on the old one, as far as is known. Annotations then stay near what they mark.
Frame frame_within(Frame old, const Frame& made, Side side) {
  const double across = made.width() / old.width();
  const double up = made.height() / old.height();
  const double left = side == Side::left ? 0 : side == Side::right ? 1 - across : (1 - across) / 2;
  old.box = old.from_unit_square().transformRectangle({left, (1 - up) / 2, left + across, (1 + up) / 2});
  return old;
}

// One that lay on what was cut away could no longer be seen or filled in.
void pull_inside(Object annotation, const Box& box) {
  Object corners = entry(annotation, "/Rect");
  if (!corners.isRectangle()) return;
  const Box place = corners.getArrayAsRectangle();
  const double x = std::max(box.llx - place.llx, std::min(0.0, box.urx - place.urx));
  const double y = std::max(box.lly - place.lly, std::min(0.0, box.ury - place.ury));
  if (x == 0 && y == 0) return;
  annotation.replaceKey("/Rect",
                        Object::newArray(Box(place.llx + x, place.lly + y, place.urx + x, place.ury + y)));
}

Frame reframe(Object page, const Frame& made, const io::PdfEntry& how) {
  const Frame old = turned_frame(page, how.turned);
  if (how.input && how.turned == 0 && has_same_size(old, made)) return old;
  const std::vector<Object> annotations = items(entry(page, "/Annots"));
  const Frame frame = annotations.empty() ? made : frame_within(old, made, how.side);
  for (const Object& annotation : annotations) pull_inside(annotation, frame.box);
  for (const char* key : {"/CropBox", "/BleedBox", "/TrimBox", "/ArtBox"}) page.removeKey(key);
  if (frame.points == 1) page.removeKey("/UserUnit");
  page.replaceKey("/MediaBox", Object::newArray(frame.box));
  page.replaceKey("/Rotate", Object::newInteger(frame.rotation));
  return frame;
}

std::string placed_by(const Matrix& matrix) {
  const auto [a, b, c, d, e, f] = matrix;
  return fmt::format("q {:.8f} {:.8f} {:.8f} {:.8f} {:.6f} {:.6f} cm\n", a, b, c, d, e, f);
}

}  // namespace

void repaint(QPDF& document, Object page, const Object& made, Object found_text, const io::PdfEntry& how) {
  const Frame made_frame = frame_of(made);
  const Matrix from_square = reframe(page, made_frame, how).from_unit_square();
  Matrix from_made = from_square;
  from_made.concat(inverse(made_frame.from_unit_square()));
  const std::shared_ptr<Buffer> painting = entry(made, "/Contents").getStreamData();
  std::string content = placed_by(from_made);
  content.append(reinterpret_cast<const char*>(painting->getBuffer()), painting->getSize());
  content += "\nQ\n";

  Object resources = Object::parse("<< /XObject << >> >>");
  std::vector<Object> streams;
  if (how.keeps_text_layer) {
    const Content old_text = text_alone(document, page);
    resources = old_text.resources;
    streams.push_back(old_text.stream);
  }
  Object used = resources.getKey("/XObject");
  for (const auto& [name, image] : entry(entry(made, "/Resources"), "/XObject").getDictAsMap())
    used.replaceKey(name, image);
  if (!found_text.isNull()) {
    used.replaceKey("/Text", found_text);
    content += placed_by(from_square) + "/Text Do Q\n";
  }
  // The old text comes last, since it may leave any state behind.
  streams.insert(streams.begin(), Object::newStream(&document, content));
  page.replaceKey("/Contents", Object::newArray(streams));
  page.replaceKey("/Resources", resources);
  // These describe the old pixels.
  for (const char* key : {"/Thumb", "/Group", "/PieceInfo"}) page.removeKey(key);
}

Object split_off_right_half(QPDF& document, Object page, int turned) {
  Object right = document.makeIndirectObject(own_dictionary(page));
  right.removeKey("/StructParents");
  const Matrix to_square = inverse(turned_frame(page, turned).from_unit_square());
  std::vector<Object> on_left;
  std::vector<Object> on_right;
  for (Object& annotation : items(entry(page, "/Annots"))) {
    Object corners = entry(annotation, "/Rect");
    const Box place =
        corners.isRectangle() ? to_square.transformRectangle(corners.getArrayAsRectangle()) : Box();
    const bool is_right = place.llx + place.urx > 1;
    (is_right ? on_right : on_left).push_back(annotation);
    if (is_right) annotation.replaceKey("/P", right);
  }
  page.replaceKey("/Annots", on_left.empty() ? Object::newNull() : Object::newArray(on_left));
  right.replaceKey("/Annots", on_right.empty() ? Object::newNull() : Object::newArray(on_right));
  return right;
}

}  // namespace pixkiln::pdf
