#include "modules/pdf/excerpt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <qpdf/Pl_String.hh>
#include <qpdf/QPDFWriter.hh>

namespace pixkiln::pdf {
namespace {

// For a page that has no resolution of its own. It is what OCR reads best.
constexpr double typeset_dpi = 300;
// No scanner of documents is finer, so an image that is has been shrunk on the page.
constexpr double finest_rendered_dpi = 1200;
// Of the page. A smaller image, such as a logo, does not choose the resolution.
constexpr double least_telling_share = 0.001;
// Poppler stretches an image over every pixel that it touches, so its edges must lie this far within pixels.
constexpr double edge_inset = 0.125;

// Past any limit, and still a whole number.
std::int64_t whole_pixels(double count) {
  constexpr double beyond_limits = 1e15;
  return std::isfinite(count) ? std::llround(std::clamp(count, 1.0, beyond_limits)) : 0;
}

// Page sizes are rounded, which would make 300 dpi 299.99.
double dpi_of(int pixels, double points) {
  const double inches = points / points_per_inch;
  const double whole = std::round(pixels / inches);
  return std::abs(whole * inches - pixels) < 0.5 ? whole : pixels / inches;
}

void set_size(io::PdfPixels& pixels, double width, double height, const Frame& frame,
              const io::PdfSource& source) {
  source.check_size(whole_pixels(width), whole_pixels(height));
  pixels.width = static_cast<int>(whole_pixels(width));
  pixels.height = static_cast<int>(whole_pixels(height));
  const bool is_transposed = pixels.orientation > 4;
  pixels.resolution = {dpi_of(pixels.width, is_transposed ? frame.height() : frame.width()),
                       dpi_of(pixels.height, is_transposed ? frame.width() : frame.height())};
}

// As in Exif, or 0 if the image's rows are not parallel to an edge of the page.
int orientation_of(const PlacedImage& image, const Frame& frame) {
  Matrix shown = inverse(frame.from_unit_square());
  shown.concat(image.place);
  const double half_pixel = 0.5 / std::max(image.width, image.height);
  const auto is_nothing_beside = [&](double small, double large) {
    return std::abs(small) < half_pixel * std::abs(large);
  };
  const auto [a, b, c, d, left, bottom] = shown;
  if (is_nothing_beside(b, d) && is_nothing_beside(c, a)) return d > 0 ? (a > 0 ? 1 : 2) : (a < 0 ? 3 : 4);
  if (is_nothing_beside(a, c) && is_nothing_beside(d, b)) return b < 0 ? (c < 0 ? 5 : 6) : (c > 0 ? 7 : 8);
  return 0;
}

// The page's box in the image's pixels, with y upwards.
Box canvas_around(const PlacedImage& image, const Frame& frame) {
  const Box box = inverse(image.place).transformRectangle(frame.box);
  // Programs round the size of a page to whole points, and mean the image to fill it.
  const auto snapped = [&](double share, double pixels, double units) {
    const double edge = share < 0.5 ? 0 : 1;
    return std::round(pixels * (std::abs(share - edge) * units * frame.points < 1 ? edge : share));
  };
  const double across = std::hypot(image.place.a, image.place.b);
  const double up = std::hypot(image.place.c, image.place.d);
  return {snapped(box.llx, image.width, across), snapped(box.lly, image.height, up),
          snapped(box.urx, image.width, across), snapped(box.ury, image.height, up)};
}

double finest_dpi(const Survey& survey) {
  double finest = 0;
  for (const PlacedImage& image : survey.images) {
    const double across = std::hypot(image.place.a, image.place.b);
    const double up = std::hypot(image.place.c, image.place.d);
    if (across * up < least_telling_share * area(survey.frame.box)) continue;
    finest = std::max({finest, image.width / across, image.height / up});
  }
  finest *= points_per_inch / survey.frame.points;
  if (survey.facts.content != io::PdfContent::scan || finest == 0) return typeset_dpi;
  return std::min(finest, finest_rendered_dpi);
}

Object page_of_one_image(QPDF& small, const PlacedImage& image, const Box& canvas) {
  Object page = Object::parse("<< /Type /Page /Resources << /XObject << >> >> >>");
  page.replaceKey("/MediaBox", Object::newArray(Box(0, 0, canvas.urx - canvas.llx, canvas.ury - canvas.lly)));
  page.getKey("/Resources").getKey("/XObject").replaceKey("/Scan", small.copyForeignObject(image.stream));
  const std::string content =
      fmt::format("{:f} 0 0 {:f} {:f} {:f} cm /Scan Do", image.width - 2 * edge_inset,
                  image.height - 2 * edge_inset, edge_inset - canvas.llx, edge_inset - canvas.lly);
  page.replaceKey("/Contents", Object::newStream(&small, content));
  return small.makeIndirectObject(page);
}

Object whole_page(QPDF& small, QPDF& document, const Object& original, const Survey& survey, bool annotated) {
  Object resources = own_dictionary(entry(original, "/Resources"));
  Object used = Object::newDictionary();
  for (const std::string& name : survey.used_objects)
    used.replaceKey(name, entry(entry(resources, "/XObject"), name));
  resources.replaceKey("/XObject", used);
  Object page = Object::newDictionary({{"/Resources", resources}});
  for (const char* key : {"/Contents", "/Group"}) page.replaceKey(key, entry(original, key));
  if (annotated) page.replaceKey("/Annots", entry(original, "/Annots"));
  page = copied_into(small, document, page);
  page.replaceKey("/Type", Object::newName("/Page"));
  page.replaceKey("/Rotate", Object::newInteger(survey.frame.rotation));
  const auto copy_from_catalog = [&](const char* key) {
    if (Object value = entry(document.getRoot(), key); value.isDictionary())
      small.getRoot().replaceKey(key, copied_into(small, document, value));
  };
  copy_from_catalog("/OCProperties");
  if (annotated) copy_from_catalog("/AcroForm");
  return page;
}

// Widens the page by the inset, so that an image that fills it is not resampled.
Resolution fit_to_pixels(Object page, Frame frame, const io::PdfPixels& pixels) {
  frame.points = 1;
  const double margin = edge_inset * frame.width() / pixels.width;
  frame.box = {frame.box.llx - margin, frame.box.lly - margin, frame.box.urx + margin,
               frame.box.ury + margin};
  page.replaceKey("/MediaBox", Object::newArray(frame.box));
  return {pixels.width * points_per_inch / frame.width(), pixels.height * points_per_inch / frame.height()};
}

std::string as_file(QPDF& small) {
  std::string file;
  Pl_String end("excerpt", nullptr, file);
  QPDFWriter writer(small);
  writer.setOutputPipeline(&end);
  writer.setStreamDataMode(qpdf_s_preserve);
  writer.write();
  return file;
}

}  // namespace

Excerpt cut_out(QPDF& document, const Object& page, io::Annotations annotations,
                const io::PdfSource& source) {
  const Survey survey = survey_page(page);
  const Frame& frame = survey.frame;
  for (const PlacedImage& image : survey.images)
    source.check_size(whole_pixels(image.width), whole_pixels(image.height));
  const bool annotated = annotations == io::Annotations::painted && survey.has_visible_annotations;
  const bool only_images = survey.facts.content == io::PdfContent::scan && !survey.has_marks && !annotated;
  const bool one_image = only_images && survey.images.size() == 1 && survey.images[0].is_plain;
  Excerpt excerpt{.is_bits = only_images && std::ranges::all_of(survey.images, &PlacedImage::is_bits)};
  QPDF small;
  small.emptyPDF();
  small.setSuppressWarnings(true);
  if (const int orientation = one_image ? orientation_of(survey.images[0], frame) : 0; orientation != 0) {
    const PlacedImage& image = survey.images[0];
    const Box canvas = canvas_around(image, frame);
    excerpt.pixels.orientation = orientation;
    set_size(excerpt.pixels, canvas.urx - canvas.llx, canvas.ury - canvas.lly, frame, source);
    excerpt.is_one_image =
        canvas.llx == 0 && canvas.lly == 0 && canvas.urx == image.width && canvas.ury == image.height;
    small.addPage(page_of_one_image(small, image, canvas), false);
  } else {
    const double pixels_a_point = finest_dpi(survey) / points_per_inch;
    set_size(excerpt.pixels, frame.width() * pixels_a_point, frame.height() * pixels_a_point, frame, source);
    const Object copy = whole_page(small, document, page, survey, annotated);
    excerpt.render_at = fit_to_pixels(copy, frame, excerpt.pixels);
    small.addPage(copy, false);
  }
  excerpt.file = as_file(small);
  check_warnings(small);
  return excerpt;
}

}  // namespace pixkiln::pdf
