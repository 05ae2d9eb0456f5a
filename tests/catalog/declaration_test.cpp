// The kinds of inputs, outputs and options, and how mistakes with them are put to a C++ caller.
#include "graph/declaration.hpp"

#include "jobs/options.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

struct EveryKind {
  bool colour = true;
  std::optional<bool> crop{};
  std::optional<int> count{};
  std::vector<int> sizes{1, 2};
  std::vector<std::vector<double>> matrix{};
  std::map<std::string, double> scalars{};
};

void describe_every_kind(graph::Declaration<EveryKind>& declare) {
  declare.input("first", any_type);
  declare.input("second", {Sample::f32});
  declare.output("second", "");
  declare.output("first", "");
  declare.flag("colour", &EveryKind::colour, "");
  declare.flag("crop", &EveryKind::crop, "");
  declare.number("count", &EveryKind::count, "", 1, 1000);
  declare.list("sizes", &EveryKind::sizes, "", 0, 9);
  declare.matrix("matrix", &EveryKind::matrix, "");
  declare.pairs("scalars", &EveryKind::scalars, "");
  declare.call_by([](const graph::Inputs& in, const EveryKind&) {
    return std::vector{graph::image_at(in, 1), graph::image_at(in, 0)};
  });
}

const graph::Declaration<EveryKind>& swap_declaration() {
  static const graph::Declaration<EveryKind> declared("swap", describe_every_kind);
  return declared;
}

EveryKind with_option(std::string_view name, std::string_view text) {
  EveryKind values;
  swap_declaration().set(&values, *swap_declaration().find(name), text);
  return values;
}

TEST(Declaration, EachKindOfOptionIsReadFromText) {
  using Rows = std::vector<std::vector<double>>;
  EXPECT_FALSE(with_option("color", "False").colour);
  EXPECT_EQ(with_option("crop", "yes").crop, true);
  EXPECT_EQ(with_option("count", "0720").count, 720);
  EXPECT_EQ(with_option("sizes", "[3, 4, 5,]").sizes, (std::vector{3, 4, 5}));
  EXPECT_EQ(with_option("sizes", "7").sizes, std::vector{7});
  EXPECT_EQ(with_option("matrix", "((1,0.5),(-2,1e3))").matrix, (Rows{{1, 0.5}, {-2, 1000}}));
  EXPECT_EQ(with_option("matrix", "(1,2,1)").matrix, (Rows{{1, 2, 1}}));
  EXPECT_EQ(with_option("scalars", "(a=1, b=2)").scalars,
            (std::map<std::string, double>{{"a", 1}, {"b", 2}}));
  EXPECT_EQ(swap_declaration().find("sizes")->default_text, "(1,2)");
  EXPECT_TRUE(swap_declaration().find("crop")->has_negation());
}

TEST(Declaration, WrongValuesAreRefusedAsTextAndInTheStruct) {
  EXPECT_REFUSED(with_option("crop", "perhaps"), "swap: crop is 'perhaps', and must be true or false");
  EXPECT_REFUSED(with_option("count", "0x10"), "a whole number from 1 to 1000");
  EXPECT_REFUSED(with_option("sizes", "(1,10)"), "a list of numbers from 0 to 9");
  EXPECT_REFUSED(with_option("matrix", "((1,2),(3))"), "rows of equally many");
  EXPECT_REFUSED(with_option("scalars", "a=b"), "KEY=VALUE");
  EXPECT_REFUSED(swap_declaration().check(EveryKind{.count = 0}), "count is '0'");
  EXPECT_REFUSED(swap_declaration().check(EveryKind{.sizes = {-1}}), "sizes is '(-1)'");
  EXPECT_REFUSED(swap_declaration().check(EveryKind{.matrix = {{1, 2}, {3}}}), "matrix is '((1,2),(3))'");
}

TEST(Declaration, SeveralInputsAreCheckedByNameAndSeveralOutputsComeInOrder) {
  const Image bytes = upload(row_of(Sample::u8, {1}));
  const Image floats = upload(row_of(Sample::f32, {1}));
  EXPECT_REFUSED(swap_declaration().check(floats, bytes), "swap's second takes f32");
  const EveryKind values;
  const std::vector<Image> results = swap_declaration().call({bytes, floats}, &values);
  EXPECT_EQ(results.at(0).type(), Sample::f32);
  EXPECT_EQ(results.at(1).type(), Sample::u8);
  EXPECT_FALSE(swap_declaration().gives_one_image());
}

TEST(Declaration, MessagesNameFields) {
  EXPECT_REFUSED(scan({"a.png"}, "b.tif", {.page = {.dpi = 0}}), "dpi is '0'");
  EXPECT_REFUSED(jobs::video_options().check({.picture = {.output = {.size = {.width = -1}}}}),
                 "video: picture.output.size.width is '-1'");
  EXPECT_REFUSED(resize(upload(row_of(Sample::u8, {1})), {.width = max_side}), "set_limits({.pixels = ...})");
}

// The code that is compiled here must be that of the message, and must make the call work.
#define EXPECT_ADVISED(input, function, code)          \
  do {                                                 \
    const Image image = (input);                       \
    EXPECT_REFUSED(function(image), "`" #code "`");    \
    EXPECT_EQ(refusal([&] { function((code)); }), ""); \
  } while (false)

TEST(Declaration, AdviceIsCodeThatWorks) {
  const auto of = [](Sample type, int channels = 1) {
    return upload(reference::noise({8, 8, channels, type}, 1));
  };
  const auto look_up = [](const Image& small) {
    return lookup(small, upload(reference::noise({small.type() == Sample::u8 ? 256 : 65536, 1}, 1)));
  };
  const auto add_colour = [&](const Image& other) { return add(other, of(Sample::u8, 3)); };
  const auto add_strip = [&](const Image& other) { return add(other, crop(of(Sample::u8), {.height = 2})); };
  EXPECT_ADVISED(of(Sample::f32), look_up, convert(image, {.to = Sample::u16, .scale = 65535}));
  EXPECT_ADVISED(of(Sample::i16), look_up, convert(image, {.to = Sample::u16, .offset = 32768}));
  EXPECT_ADVISED(of(Sample::bit), look_up, eight_bit(image));
  EXPECT_ADVISED(of(Sample::u8), remove_lines, threshold(image, {.ink = Ink::bright}));
  EXPECT_ADVISED(of(Sample::f32), remove_lines, threshold(greater(image, 0), {.ink = Ink::bright}));
  EXPECT_ADVISED(of(Sample::u8), add_colour, reorder(image, {0, 0, 0}));
  EXPECT_ADVISED(of(Sample::u8), add_strip, crop(image, {.width = 8, .height = 2}));
}

}  // namespace
}  // namespace pixkiln::test
