#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

TEST(Catalog, EveryOperationIsDescribedAndTakesItsOwnDefaults) {
  EXPECT_TRUE(std::ranges::is_sorted(operations(), {}, &Operation::name));
  for (const Operation& operation : operations()) {
    EXPECT_FALSE(operation.help.empty()) << operation.name;
    Settings defaults;
    for (const Parameter& parameter : operation.parameters)
      defaults[parameter.name] = parameter.default_value;
    EXPECT_TRUE(operation.bind(defaults)) << operation.name;
  }
}

TEST(Catalog, TextMeansTheSameAsTheTypedCall) {
  const Image image = upload(reference::noise({40, 30}, 1));
  const HostImage expected = download(resize(image, {.width = 25, .filter = Filter::bicubic}));
  for (const char* text : {"resize:width=25,filter=bicubic", "Resize: FILTER = Bicubic, width=+25,"}) {
    EXPECT_TRUE(same(parse_operation(text)(image), expected)) << text;
  }
}

TEST(Catalog, MistakesAreNamedWithTheRemedy) {
  EXPECT_REFUSED(parse_operation("greys"), "grey");
  EXPECT_REFUSED(parse_operation("negate:x=1"), "it takes none");
  EXPECT_REFUSED(parse_operation("resize:size=1"), "width, height, filter");
  EXPECT_REFUSED(parse_operation("resize:width"), "key=value");
  EXPECT_REFUSED(parse_operation("resize:width=1.5"), "a whole number");
  EXPECT_REFUSED(parse_operation("resize:width=1,width=2"), "twice");
  EXPECT_REFUSED(parse_operation("resize:filter=box"), "one of point, bilinear");
  EXPECT_REFUSED(parse_operation("convert:scale=nan"), "a finite number");
}

}  // namespace
}  // namespace pixkiln::test
