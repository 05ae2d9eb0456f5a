// A panorama's layers, from files to a file.
#pragma once

#include <optional>

#include "pixkiln/blend.hpp"
#include "pixkiln/files.hpp"
#include "pixkiln/jobs.hpp"

namespace pixkiln {

struct BlendOptions {
  LayerBlendOptions layers{};
  WriteOptions file{};
};

/// blend_layers() of every page of the inputs.
JobReport blend(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                const BlendOptions& options = {}, const Context& context = Context::standard(),
                const JobControl& control = {});

}  // namespace pixkiln
