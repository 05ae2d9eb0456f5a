// Small helpers on qpdf's objects. A QPDF and its objects are for one thread at a time.
#pragma once

// Without it, qpdf 11 warns of a class that is not used here.
#define POINTERHOLDER_TRANSITION 4

#include <qpdf/QPDF.hh>
#include <qpdf/QPDFMatrix.hh>

#include "io/pdf_module.hpp"

namespace pixkiln::pdf {

using Object = QPDFObjectHandle;
using Box = QPDFObjectHandle::Rectangle;
using Matrix = QPDFMatrix;

inline constexpr double points_per_inch = 72;

/// Of a dictionary or a stream. Null for anything else, of which qpdf itself would warn.
Object entry(Object holder, const std::string& key);
/// Empty for anything but an array.
std::vector<Object> items(Object array);
double number_or(Object number, double otherwise);
/// A copy that can be changed, or an empty one for anything but a dictionary.
Object own_dictionary(Object dictionary);
/// The object in another document. Its streams are read from its own when that other is written.
Object copied_into(QPDF& target, QPDF& source, Object object);
/// It is held compressed, since a document may have one for each page.
Object compact_stream(QPDF& document, const std::string& content);

/// Calls `take` with each operator of a page or a form, and the operands before it.
using TakeOperator = std::function<void(const std::string& name, std::vector<Object>& operands)>;
void for_each_operator(Object page_or_form, const TakeOperator& take);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
bool paints_path(std::string_view name);
bool shows_text(std::string_view name);

[[noreturn]] void throw_damaged(std::string_view cause);
/// qpdf reads on past damage, and only warns. This throws BadFile for warnings that mean a loss.
void check_warnings(QPDF& document);

/// Turns the errors of qpdf in `work` into BadFile.
template <typename Work>
auto reading(Work work) {
  try {
    return work();
  } catch (const QPDFExc& error) {
    if (error.getErrorCode() != qpdf_e_password) throw_damaged(error.getMessageDetail());
    throw io::BadFile(
        "the PDF needs a password; `qpdf --decrypt --password=... IN OUT` makes a copy without");
  } catch (const io::BadFile&) {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw_damaged(error.what());
  } catch (const std::logic_error& error) {
    throw_damaged(error.what());
  }
}

/// The part of a page that is shown, in the page's own units.
struct Frame {
  Box box;
  /// Clockwise, when it is shown: 0, 90, 180 or 270 degrees.
  int rotation = 0;
  /// Of one unit.
  double points = 1;

  [[nodiscard]] bool is_sideways() const { return rotation % 180 != 0; }
  /// As it is shown, in points.
  [[nodiscard]] double width() const;
  [[nodiscard]] double height() const;
  /// From the unit square, as it is shown with y upwards, to the box.
  [[nodiscard]] Matrix from_unit_square() const;
};

Frame frame_of(const Object& page);
Matrix inverse(const Matrix& matrix);
Box overlap(const Box& a, const Box& b);
double area(const Box& box);

}  // namespace pixkiln::pdf
