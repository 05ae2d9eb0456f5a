// The weights of a fusion as files, in enfuse's form.
#pragma once

#include "jobs/blend_outputs.hpp"

namespace pixkiln::jobs {

/// One file for each shot, or none.
using WeightFiles = std::vector<std::filesystem::path>;

enum class MaskKind { soft, hard };

/// `patterns` is SOFT[:HARD], or empty for no masks. Throws ArgumentError if two would have one name.
WeightFiles weight_files(std::string_view patterns, MaskKind kind, const std::vector<LayerSource>& sources,
                         const std::filesystem::path& output);

/// Throws ArgumentError unless the format holds floats.
void check_saved_weights(const std::filesystem::path& path);
/// Throws FileError unless the file is an image of the result's size.
void check_loaded_weights(const std::filesystem::path& path, const Shape& result);

/// One plane of f32. White is 1.
Image load_weights(const std::filesystem::path& path, const Context& context);

}  // namespace pixkiln::jobs
