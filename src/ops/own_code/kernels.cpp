#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/layout.hpp"
#include "base/text.hpp"
#include "graph/node.hpp"
#include "ops/own_code/parameters.hpp"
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

// NVIDIA's warps are this wide, so that each reads one stretch of a row.
constexpr int usual_group_width = 32;

void check_grid(const Shape& result, const LaunchOptions& options) {
  const auto [across, down] = options.items.value_or(graph::size_of(result));
  if (std::min(across, down) < 1)
    throw ArgumentError(fmt::format("launch: {}x{} work-items is no grid", across, down));
  if (const auto [width, height] = options.group.value_or(graph::Int2{1, 1}); std::min(width, height) < 1) {
    throw ArgumentError(
        fmt::format("launch: {}x{} work-items in groups of {}x{} is no grid", across, down, width, height));
  }
}

runtime::Grid grid_for(const runtime::Device& device, const Shape& result, const LaunchOptions& options) {
  const int most = device.limits().group_size;
  const auto [across, down] = options.items.value_or(graph::size_of(result));
  const auto [group_width, group_height] = options.group.value_or(
      graph::Int2{std::min(most, usual_group_width), divide_up(most, usual_group_width)});
  return {divide_up<std::size_t>(across, group_width), static_cast<std::size_t>(group_width),
          divide_up<std::size_t>(down, group_height), static_cast<std::size_t>(group_height)};
}

void check_count(const std::string& name, const std::vector<own_code::KernelParameter>& parameters,
                 std::size_t given) {
  if (given + 1 == parameters.size()) return;
  std::vector<std::string_view> names;
  for (const own_code::KernelParameter& parameter : std::span(parameters).subspan(1))
    names.push_back(parameter.name);
  throw ArgumentError(fmt::format("{} takes {} arguments after its result ({}), and was given {}", name,
                                  names.size(), fmt::join(names, ", "), given));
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
  const std::vector<own_code::KernelParameter> parameters = own_code::parameters_of(name, source->second);
  if (!parameters.empty()) {
    own_code::check_result(name, parameters[0], result.type);
    check_count(name, parameters, arguments.size());
  }
  runtime::Device& device = *context_.runtime();
  graph::require_support(name, device, result.type);
  check_grid(result, options);

  graph::Surface target =
      options.zeroed ? graph::allocate_zeroed(device, result) : graph::allocate(device, result);
  // There is no telling what the kernel leaves in a row's last word.
  target.shares_words = result.type == Sample::bit;
  runtime::Arguments list;
  add_image(list, target);
  std::optional<Metadata> metadata;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const auto* image = std::get_if<Image>(&arguments[index]);
    const own_code::KernelParameter parameter =
        parameters.empty() ? own_code::KernelParameter{.name = {}, .is_image = image != nullptr}
                           : parameters[index + 1];
    if (image == nullptr) {
      own_code::add_number(name, parameter, arguments[index], list);
      continue;
    }
    own_code::check_image(name, parameter, *image);
    graph::require_device(name, device, {*image});
    add_image(list, graph::evaluate(graph::in_whole_words(*image)));
    if (!metadata) metadata = image->metadata();
  }
  runtime::Program program(name);
  program.from_caller().add(kernels::user_prelude).generate(source->second, [&] { return source->second; });
  // At once, unlike the library's own kernels, so that a mistake in the source shows at this call.
  runtime::in_fitting_groups([&] { device.launch(program, grid_for(device, result, options), list); });
  return graph::from_surface(context_.runtime(), target, metadata.value_or(Metadata{}));
}

}  // namespace pixkiln
