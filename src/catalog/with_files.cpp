// Operations on two images, where the second is named as a file.
#include "graph/declaration.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/components.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/files.hpp"

namespace pixkiln {
namespace {

struct Subtrahend {
  double value = 0;
  std::string file{};
};

struct SeedFile {
  std::string seeds{};
  Connectivity connectivity = ComponentOptions{}.connectivity;
};

}  // namespace

Operation seed_fill_operation() {
  const auto call = [](const Image& mask, const SeedFile& file) {
    if (file.seeds.empty())
      throw ArgumentError("seed_fill: name the file with the seeds, as in seed_fill:seeds=a.tif");
    return seed_fill(read(file.seeds, mask.context()), mask, {file.connectivity});
  };
  return graph::Declaration<SeedFile>("seed_fill", "Of bits: keep the components that hold a seed.", call)
      .text("seeds", &SeedFile::seeds, "A file of bits, of the same size")
      .choice("connectivity", &SeedFile::connectivity, "With 8, pixels that meet at a corner connect",
              {"4", "8"})
      .operation();
}

Operation subtract_operation() {
  const auto call = [](const Image& image, const Subtrahend& taken) {
    if (taken.file.empty()) return subtract(image, taken.value);
    if (taken.value != 0) throw ArgumentError("subtract: give a value or a file, not both");
    return subtract(image, read(taken.file, image.context()));
  };
  return graph::Declaration<Subtrahend>("subtract",
                                        "Subtract a number or an image. Bits lose the other's ink.", call)
      .number("value", &Subtrahend::value, "The second operand")
      .text("file", &Subtrahend::file, "An image to take instead")
      .operation();
}

}  // namespace pixkiln
