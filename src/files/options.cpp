#include "files/options.hpp"

#include "io/deflate.hpp"

namespace pixkiln::files {
namespace {

void describe_file(DeclaredOptions<WriteOptions>& declare) {
  declare.text("format", &WriteOptions::format, "Such as png, in place of the output's extension");
  declare.number("quality", &WriteOptions::quality, "Of JPEG and WebP", 1, 100);
  declare.flag("lossless", &WriteOptions::lossless, "Of WebP");
  declare.number("level", &WriteOptions::level, "Of PNG; higher tries harder and is slower", 0,
                 io::best_deflate_level);
  declare.named("compression", &WriteOptions::compression, "Of TIFF; lzw by default. Bits are always Group 4",
                parse_compression, {"none", "lzw", "deflate", "packbits"});
}

void describe_run(DeclaredOptions<RunOptions>& declare) {
  declare.flag("strip", &RunOptions::strip,
               "Leave out Exif and XMP, which can tell when and where it was taken");
  declare.include(PIXKILN_FIELD(file), file_options());
}

}  // namespace

const DeclaredOptions<WriteOptions>& file_options() {
  static const auto declared = declare_job("write", describe_file);
  return declared;
}

const DeclaredOptions<RunOptions>& run_options() {
  static const auto declared = declare_job("run", describe_run);
  return declared;
}

}  // namespace pixkiln::files
