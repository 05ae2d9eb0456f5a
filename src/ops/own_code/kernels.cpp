#include <fmt/format.h>

#include "base/layout.hpp"
#include "base/text.hpp"
#include "graph/node.hpp"
#include "ops/own_code/user_prelude.cl.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/own_code.hpp"

namespace pixkiln {
namespace {

// Fills a PK_IMAGE.
void add_image(runtime::Arguments& arguments, const graph::Surface& surface) {
  const std::size_t unit = storage_unit(surface.shape.type);
  arguments.add(surface.buffer, static_cast<std::int64_t>(surface.offset / unit),
                static_cast<std::int64_t>(surface.stride / unit), surface.shape.width, surface.shape.height);
}

runtime::Grid grid_for(const runtime::Device& device, const Shape& result, const LaunchOptions& options) {
  const int most = device.limits().group_size;
  const auto [across, down] = options.items.value_or(graph::size_of(result));
  const auto [group_width, group_height] =
      options.group.value_or(graph::Int2{std::min(most, 32), divide_up(most, 32)});
  if (std::min({across, down, group_width, group_height}) < 1) {
    throw ArgumentError(fmt::format("launch: {}x{} work-items in groups of {}x{} is no grid", across, down,
                                    group_width, group_height));
  }
  return {divide_up<std::size_t>(across, group_width), static_cast<std::size_t>(group_width),
          divide_up<std::size_t>(down, group_height), static_cast<std::size_t>(group_height)};
}

}  // namespace

void Kernels::add(const std::string& name, std::string source) {
  if (!is_identifier(name))
    throw ArgumentError(fmt::format("'{}' cannot name a kernel; use letters, digits and _", name));
  // Editors put this mark at the start of a file, where it would no longer be.
  if (source.starts_with("\xef\xbb\xbf")) source.erase(0, 3);
  sources_.insert_or_assign(name, fmt::format("#line 1 \"{}\"\n{}\n", name, source));
}

Image Kernels::launch(const std::string& name, const Shape& result,
                      const std::vector<KernelArgument>& arguments, const LaunchOptions& options) const {
  const auto source = sources_.find(name);
  if (source == sources_.end()) throw ArgumentError(fmt::format("no kernel '{}' has been added", name));
  check_shape(result);
  runtime::Device& device = *context_.runtime();
  graph::require_support(name, device, result.type);
  const runtime::Grid grid = grid_for(device, result, options);

  graph::Surface target =
      options.zeroed ? graph::allocate_zeroed(device, result) : graph::allocate(device, result);
  // There is no telling what the kernel leaves in a row's last word.
  target.shares_words = result.type == Sample::bit;
  runtime::Arguments list;
  add_image(list, target);
  std::optional<Metadata> metadata;
  for (const KernelArgument& argument : arguments) {
    const auto add_one = [&]<typename T>(const T& value) {
      if constexpr (std::is_same_v<T, Image>) {
        graph::require_device(name, device, {value});
        add_image(list, graph::evaluate(graph::in_whole_words(value)));
        if (!metadata) metadata = value.metadata();
      } else {
        list.add(value);
      }
    };
    std::visit(add_one, argument);
  }
  runtime::Program program(name);
  program.add(kernels::user_prelude).generate(source->second, [&] { return source->second; });
  device.launch(program, grid, list);
  return graph::from_surface(context_.runtime(), target, metadata.value_or(Metadata{}));
}

}  // namespace pixkiln
