#include "modules/pdf/survey.hpp"

#include <algorithm>

namespace pixkiln::pdf {
namespace {

// Of the page. Images that cover less are figures, unless someone has run OCR on them.
constexpr double least_scanned_share = 0.25;
// Of the page. Scanning apps and archives put a name or a number this close to its edge.
constexpr double stamp_margin = 0.08;
// In bytes: a line of two-byte characters. Any more is the page's own text.
constexpr std::size_t longest_stamp = 200;
// Forms that use each other many times could keep a survey busy for ever.
constexpr int most_form_uses = 200'000;
// An image that shows this much of what it would without a clip is not clipped.
constexpr double nearly_all = 0.995;

const Box unit_square(0, 0, 1, 1);

enum class Fill { black, white, other };

struct GraphicsState {
  Matrix to_page{};
  /// Around the clipping path.
  Box clip{};
  Fill fill = Fill::black;
  bool shows_text = true;
  bool is_faded = false;
};

Matrix matrix_of(const std::vector<Object>& operands) {
  Object array = Object::newArray(operands);
  return array.isMatrix() ? Matrix(array.getArrayAsMatrix()) : Matrix();
}

Fill fill_of(const std::vector<Object>& levels) {
  const auto all_are = [&](double level) {
    return std::ranges::all_of(levels, [&](const Object& each) { return number_or(each, -1) == level; });
  };
  if (levels.size() == 4) return all_are(0) ? Fill::white : Fill::other;
  if (all_are(0)) return Fill::black;
  return all_are(1) ? Fill::white : Fill::other;
}

std::size_t bytes_of_text(std::vector<Object> operands) {
  std::size_t bytes = 0;
  for (Object& operand : operands)
    bytes += operand.isString() ? operand.getStringValue().size() : bytes_of_text(items(operand));
  return bytes;
}

bool fades(const Object& settings) {
  Object blend = entry(settings, "/BM");
  return number_or(entry(settings, "/ca"), 1) < 1 || entry(settings, "/SMask").isDictionary() ||
         (blend.isName() && !is_one_of(blend.getName(), {"/Normal", "/Compatible"}));
}

bool is_true(Object flag) {
  return flag.isBool() && flag.getBoolValue();
}

// Text or a path that was painted visibly.
struct Mark {
  /// Of text, only where its line starts.
  Box place;
  std::size_t text_bytes = 0;
};

class Surveyor {
 public:
  explicit Surveyor(const Object& page) : found_{frame_of(page)} {
    state_.clip = found_.frame.box;
    walk(page, entry(page, "/Resources"), 0);
    found_.has_marks = !marks_.empty() || is_patched_;
    found_.facts.content = content();
    for (const Object& annotation : items(entry(page, "/Annots"))) {
      found_.facts.has_annotations = true;
      found_.has_visible_annotations |= !entry(annotation, "/Subtype").isNameAndEquals("/Link");
    }
  }

  [[nodiscard]] const Survey& found() const { return found_; }

 private:
  void walk(const Object& content, const Object& resources, int depth) {
    std::vector<GraphicsState> saved;
    for_each_operator(content, [&](const std::string& name, std::vector<Object>& operands) {
      const std::string first_name = !operands.empty() && operands[0].isName() ? operands[0].getName() : "";
      if (name == "q") {
        saved.push_back(state_);
      } else if (name == "Q" && !saved.empty()) {
        state_ = saved.back();
        saved.pop_back();
      } else if (name == "cm") {
        state_.to_page.concat(matrix_of(operands));
      } else if (is_one_of(name, {"g", "rg", "k", "sc", "scn"})) {
        // In a spot colour, one level of 1 is full ink.
        state_.fill = name.starts_with("sc") && operands.size() == 1 ? Fill::other : fill_of(operands);
      } else if (name == "gs") {
        state_.is_faded |= fades(entry(entry(resources, "/ExtGState"), first_name));
      } else if (name == "BDC") {
        has_layers_ |= first_name == "/OC";
      } else if (name == "Do") {
        found_.used_objects.insert(first_name);
        use(entry(entry(resources, "/XObject"), first_name), resources, depth);
      } else if (name == "ID") {
        add_inline_image(operands);
      } else {
        follow_text(name, operands);
        follow_path(name, operands);
      }
    });
  }

  void use(Object object, const Object& resources, int depth) {
    if (!object.isStream()) throw_damaged("an image or form of the page is missing");
    has_layers_ |= !entry(object, "/OC").isNull();
    if (entry(object, "/Subtype").isNameAndEquals("/Image")) return add_image(object);
    if (depth == deepest_form || ++form_uses_ > most_form_uses) throw_damaged("its forms nest without end");
    const GraphicsState before = state_;
    state_.to_page.concat(matrix_of(items(entry(object, "/Matrix"))));
    if (Object bounds = entry(object, "/BBox"); bounds.isRectangle())
      state_.clip = overlap(state_.clip, state_.to_page.transformRectangle(bounds.getArrayAsRectangle()));
    Object own = entry(object, "/Resources");
    walk(object, own.isDictionary() ? own : resources, depth + 1);
    state_ = before;
  }

  void add_image(const Object& stream) {
    PlacedImage image{stream, state_.to_page};
    bool is_masked = false;
    for (Object part : {stream, entry(stream, "/Mask"), entry(stream, "/SMask")}) {
      image.width = std::max(image.width, number_or(entry(part, "/Width"), 0));
      image.height = std::max(image.height, number_or(entry(part, "/Height"), 0));
      is_masked |= !part.isNull() && !part.isSameObjectAs(stream);
    }
    if (image.width < 1 || image.height < 1) throw_damaged("an image has no size");
    const bool is_stencil = is_true(entry(stream, "/ImageMask"));
    image.is_bits = is_stencil || number_or(entry(stream, "/BitsPerComponent"), 0) == 1;
    const Box whole = overlap(image.place.transformRectangle(unit_square), found_.frame.box);
    const Box shown = overlap(whole, state_.clip);
    const bool is_solid = !is_masked && !state_.is_faded && !has_layers_;
    image.is_plain =
        is_solid && (!is_stencil || state_.fill == Fill::black) && area(shown) >= nearly_all * area(whole);
    if (is_solid && !is_stencil) cover(shown);
    add(image);
  }

  void add_inline_image(std::vector<Object>& settings) {
    PlacedImage image{Object::newNull(), state_.to_page};
    for (std::size_t key = 0; key + 1 < settings.size(); key += 2) {
      const std::string name = settings[key].unparse();
      const double value = number_or(settings[key + 1], 0);
      if (is_one_of(name, {"/W", "/Width"})) image.width = value;
      if (is_one_of(name, {"/H", "/Height"})) image.height = value;
      if (is_one_of(name, {"/BPC", "/BitsPerComponent"})) image.is_bits = value == 1;
    }
    add(image);
  }

  void add(const PlacedImage& image) {
    covered_ += area(overlap(image.place.transformRectangle(unit_square), state_.clip));
    found_.images.push_back(image);
  }

  // Some OCR programs write ordinary text, and lay the scan over it.
  void cover(const Box& box) {
    if (area(box) < least_scanned_share * area(found_.frame.box)) return;
    std::erase_if(marks_, [&](const Mark& mark) {
      const Box place = overlap(mark.place, found_.frame.box);
      const bool is_hidden =
          box.llx <= place.llx && box.lly <= place.lly && place.urx <= box.urx && place.ury <= box.ury;
      found_.facts.has_text_layer |= is_hidden && mark.text_bytes > 0;
      return is_hidden;
    });
  }

  void follow_text(const std::string& name, const std::vector<Object>& operands) {
    if (name == "BT") line_ = {};
    if (name == "Tm") line_ = matrix_of(operands);
    if ((name == "Td" || name == "TD") && operands.size() == 2)
      line_.translate(number_or(operands[0], 0), number_or(operands[1], 0));
    if (name == "Tr" && !operands.empty()) state_.shows_text = number_or(operands[0], 0) != 3;
    if (!shows_text(name)) return;
    const std::size_t bytes = bytes_of_text(operands);
    if (bytes == 0) return;
    if (state_.shows_text) {
      marks_.push_back({state_.to_page.transformRectangle({line_.e, line_.f, line_.e, line_.f}), bytes});
    } else {
      found_.facts.has_text_layer = true;
    }
  }

  void extend_path(double x, double y) {
    const Box point = state_.to_page.transformRectangle({x, y, x, y});
    const Box path = path_.value_or(point);
    path_ = Box(std::min(path.llx, point.llx), std::min(path.lly, point.lly), std::max(path.urx, point.urx),
                std::max(path.ury, point.ury));
  }

  void follow_path(const std::string& name, const std::vector<Object>& operands) {
    const auto at = [&](std::size_t index) { return number_or(operands[index], 0); };
    if (name == "re" && operands.size() == 4) {
      extend_path(at(0), at(1));
      extend_path(at(0) + at(2), at(1) + at(3));
    } else if (is_one_of(name, {"m", "l", "c", "v", "y"})) {
      for (std::size_t x = 0; x + 1 < operands.size(); x += 2) extend_path(at(x), at(x + 1));
    } else if (name == "W" || name == "W*") {
      if (path_) state_.clip = overlap(state_.clip, *path_);
    } else if (name == "sh") {
      marks_.push_back({state_.clip});
    } else if (name == "n") {
      path_.reset();
    } else if (paints_path(name) && path_) {
      // White is the paper, or a patch over something on the scan.
      if (is_one_of(name, {"f", "F", "f*"}) && state_.fill == Fill::white) {
        is_patched_ |= !found_.images.empty();
      } else {
        marks_.push_back({*path_});
      }
      path_.reset();
    }
  }

  [[nodiscard]] bool marks_are_a_stamp() const {
    const Matrix to_square = inverse(found_.frame.from_unit_square());
    std::size_t bytes = 0;
    for (const Mark& mark : marks_) {
      const Box place = to_square.transformRectangle(mark.place);
      if (place.ury > stamp_margin && place.lly < 1 - stamp_margin) return false;
      bytes += mark.text_bytes;
    }
    return bytes <= longest_stamp;
  }

  [[nodiscard]] io::PdfContent content() const {
    using enum io::PdfContent;
    if (found_.images.empty()) return marks_.empty() && !found_.facts.has_text_layer ? empty : typeset;
    const double share = covered_ / area(found_.frame.box);
    if (marks_.empty()) return share >= least_scanned_share || found_.facts.has_text_layer ? scan : typeset;
    // A figure above a page number leaves margins on all sides.
    constexpr double within_margins = (1 - 2 * stamp_margin) * (1 - 2 * stamp_margin);
    return share >= within_margins && marks_are_a_stamp() ? scan : typeset;
  }

  Survey found_;
  GraphicsState state_;
  Matrix line_;
  std::optional<Box> path_;
  std::vector<Mark> marks_;
  double covered_ = 0;
  int form_uses_ = 0;
  bool is_patched_ = false;
  bool has_layers_ = false;
};

}  // namespace

Survey survey_page(const Object& page) {
  return Surveyor(page).found();
}

}  // namespace pixkiln::pdf
