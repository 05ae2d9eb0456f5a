#include "io/decoder.hpp"

#include <fmt/format.h>

namespace pixkiln::io {

void require_bytes(std::string_view format, Bytes file, std::size_t least) {
  if (file.size() >= least) return;
  throw BadFile(
      fmt::format("the {} is damaged or cut short: {} bytes are too few for the size that it claims", format,
                  file.size()));
}

void set_profile(Metadata& metadata, const void* profile, std::size_t size) {
  const auto* bytes = static_cast<const std::uint8_t*>(profile);
  metadata.icc_profile = std::make_shared<std::vector<std::uint8_t>>(bytes, bytes + size);
}

}  // namespace pixkiln::io
