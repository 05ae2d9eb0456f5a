#include <fmt/format.h>

#include "base/layout.hpp"
#include "graph/declaration.hpp"
#include "graph/node.hpp"
#include "pixkiln/arithmetic.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {

PIXKILN_OPERATION(lookup, NoOptions) {
  declare.help("Replace each sample by that column of a table.");
  declare.input("image", {Sample::u8, Sample::u16});
  declare.input("table", any_number, "One row, 256 wide for u8 and 65536 for u16");
  declare.example("", {{}, {256, 1, 3}});
  declare.calls(lookup);
}

Image lookup(const Image& image, const Image& table) {
  lookup_declaration().check(image, table);
  const int entries = image.type() == Sample::u8 ? 256 : 65536;
  const bool channels_fit =
      table.channels() == 1 || image.channels() == 1 || table.channels() == image.channels();
  if (table.width() != entries || table.height() != 1 || !channels_fit) {
    throw ArgumentError(
        fmt::format("lookup: {} needs a table of {}x1 numbers with 1 channel or as many, and it is {}",
                    to_string(image.shape()), entries, to_string(table.shape())));
  }
  return graph::look_up(image, table);
}

}  // namespace pixkiln
