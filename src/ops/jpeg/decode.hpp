// Baseline JPEG on a device, with libjpeg-turbo's bytes.
#pragma once

#include <optional>
#include <span>

#include "base/coded_jpeg.hpp"
#include "pixkiln/image.hpp"

namespace pixkiln::jpeg {

/// Each picture upright and with its metadata. Nothing for one that does not decode cleanly, or is too large.
/// Waits for the device twice for all the files that fit one batch.
std::vector<std::optional<Image>> decode(std::span<const CodedJpeg* const> files, const Context& context);

}  // namespace pixkiln::jpeg
