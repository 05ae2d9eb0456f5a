// The steps that the graph itself needs.
#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/lookup.cl.hpp"
#include "graph/node.hpp"
#include "graph/pick.cl.hpp"

namespace pixkiln::graph {

Image pick_channels(std::string_view operation, const std::vector<Image>& images, std::vector<Pick> picks,
                    Packing packing) {
  std::string parameters;
  for (std::size_t i = 0; i < images.size(); ++i) parameters += fmt::format(", const VEC(OUT)* in{}", i);
  std::string channels;
  for (const auto& [input, channel] : picks) channels += fmt::format("in{}[{}], ", input, channel);
  const Shape shape = with_samples(images.at(0).shape(), static_cast<int>(picks.size()), images[0].type());
  Step step{.text = kernels::pick,
            .macros = {{"PARAMETERS", std::move(parameters)}, {"PICKS", std::move(channels)}},
            .picks = std::move(picks)};
  return make_image(operation, shape, std::move(step), images, packing);
}

Image copy_of(const Image& image, Packing packing) {
  std::vector<Pick> all(image.channels());
  for (int channel = 0; channel < image.channels(); ++channel) all[channel].channel = channel;
  return pick_channels("copy", {image}, std::move(all), packing);
}

Image look_up(const Image& image, const Image& table) {
  Step step{.text = kernels::lookup,
            .macros = {{"ONE_CHANNEL_TABLE", table.channels() == 1 ? "1" : "0"}},
            .scalars = {{"int", table.channels()}},
            .mixes_channels = false,
            .cost = table_cost,
            .tables = 1,
            .knows_place = true,
            .treats_channels_alike = table.channels() == 1};
  return make_image("lookup",
                    with_samples(image.shape(), std::max(image.channels(), table.channels()), table.type()),
                    std::move(step), {image, table});
}

Image with_slack(const Image& image) {
  return image.node()->tight ? copy_of(image) : image;
}

Image in_whole_words(const Image& image) {
  return image.node()->shares_words ? copy_of(image) : image;
}

}  // namespace pixkiln::graph
