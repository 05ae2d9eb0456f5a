#include "io/image_file.hpp"

#include <fmt/format.h>

#include "base/file_names.hpp"
#include "base/layout.hpp"
#include "io/formats.hpp"

namespace pixkiln::io {
namespace {

std::unique_ptr<Decoder> open_decoder(Input file) {
  if (file.bytes().empty()) throw BadFile("it is empty");
  const Format* format = format_of_content(file.bytes());
  if (format == nullptr) throw BadFile(why_unreadable(format) + "; convert it to one of them");
  if (format->open == nullptr) throw BadFile(why_unreadable(format));
  return format->open(std::move(file));
}

// A decoder gives a second or fourth channel only for alpha, and drops other extra samples.
HostImage declaring_alpha(HostImage image) {
  image.metadata.alpha = has_alpha(image.shape());
  return image;
}

}  // namespace

std::string page_name(const std::string& file, int page, int pages) {
  return pages > 1 ? fmt::format("{}, page {}", file, page + 1) : file;
}

ImageFile::ImageFile(const std::filesystem::path& path) : ImageFile(path.string(), MappedFile(path)) {}

ImageFile ImageFile::of_file_or_pipe(const std::filesystem::path& path) {
  return {path.string(), blaming(path.string(), [&] { return Input::of_file_or_pipe(path); })};
}

ImageFile::ImageFile(std::string name, Input content)
    : name_(std::move(name)), decoder_(blaming(name_, [&] { return open_decoder(std::move(content)); })) {}

ImageFile::ImageFile(std::string name, std::shared_ptr<const Decoder> decoder)
    : name_(std::move(name)), decoder_(std::move(decoder)) {}

PageInfo ImageFile::describe(int page) const {
  PageInfo info = blaming(name_of(page), [&] { return decoder_->describe(page); });
  info.metadata.alpha = has_alpha(info.shape);
  return info;
}

void ImageFile::check_page(int page) const {
  if (page < 0 || page >= pages())
    throw ArgumentError(fmt::format("{} has no page {}; they run from 0 to {}", name_, page, pages() - 1));
}

HostImage ImageFile::decode(int page, const ReadOptions& options) const {
  check_page(page);
  return declaring_alpha(blaming(name_of(page), [&] { return decoder_->decode_with(page, options); }));
}

Palette ImageFile::palette(int page) const {
  check_page(page);
  return blaming(name_of(page), [&] { return decoder_->palette(page); });
}

HostImage ImageFile::decode_rows(int page, int top, int count) const {
  return declaring_alpha(blaming(name_of(page), [&] { return decoder_->decode_rows(page, top, count); }));
}

std::optional<CodedJpeg> ImageFile::coded_jpeg() const {
  return blaming(name_, [&] { return decoder_->coded_jpeg(); });
}

std::vector<std::string> ImageFile::notices() const {
  std::vector<std::string> notices = blaming(name_, [&] { return decoder_->omissions(); });
  for (std::string& notice : notices) notice = fmt::format("{}: {}", name_, notice);
  return notices;
}

void ImageFile::check_conversion_in_place(int page, const std::filesystem::path& output) const {
  if (output == "-" || FileIdentity(name_) != FileIdentity(output)) return;
  if (const std::vector<std::string> omitted = notices(); !omitted.empty()) refuse_loss_in_place(omitted[0]);
  if (blaming(name_of(page), [&] { return decoder_->has_unread_channels(page); }))
    refuse_loss_in_place(name_of(page) + ": it has a channel of no stated meaning, which is not read");
}

}  // namespace pixkiln::io
