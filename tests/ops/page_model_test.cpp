#include "tests/reference/page_model.hpp"

#include "ops/page/rendering.hpp"
#include "tests/device_test.hpp"
#include "tests/reference/page.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(PageModel);

HostImage tinted_lettering(const Shape& shape, std::uint64_t seed) {
  const HostImage grey = reference::badly_lit(reference::lettered({shape.width, shape.height}, 3), 9);
  const HostImage photo = reference::photo(shape, seed);
  // Letters, a picture and bare paper, so that the gate is open in some places and shut in others.
  return reference::paint(shape, [&](int x, int y, int c) {
    if (x > shape.width * 3 / 4) return reference::sample(photo.view(), x, y, c);
    return (y > shape.height / 2 ? 140.0 : grey.row(y)[x]) + 7 * c;
  });
}

TEST_P(PageModel, GivesTheReferencesOddsExactly) {
  for (int round = 0; round < 8; ++round) {
    const int side = round < 2 ? 64 << round : 0;
    const Shape shape =
        round == 7 ? Shape{1, 1}
                   : Shape{side > 0 ? side : pick(2, 420), side > 0 ? side : pick(2, 200), 1 + round % 2 * 2};
    const HostImage pixels = round == 2 ? reference::noise(shape, round) : tinted_lettering(shape, round);
    const page::Verdict found = page::judge(round % 3 == 0 ? on_device(pixels) : as_view(pixels));
    const reference::Verdict expected = reference::judge(pixels.view());
    ASSERT_TRUE(same(found.ink, expected.ink)) << to_string(shape);
    ASSERT_TRUE(same(found.ground, expected.ground)) << to_string(shape);
  }
}

TEST_P(PageModel, CountsAndAveragesCellsAsTheReferenceDoes) {
  for (int round = 0; round < 12; ++round) {
    const Shape shape{pick(1, 150), pick(1, 40)};
    const HostImage odds = round % 2 == 0 ? reference::noise(shape, round) : reference::photo(shape, round);
    const page::Strictness strictness = page::strictness_of(static_cast<Despeckle>(round % 3));
    const page::Survey survey(page::count_ink(as_view(odds), strictness));
    ASSERT_TRUE(same(survey.cells().on_device(4, Sample::u8, survey.bits().context()),
                     reference::survey(odds.view(), strictness)));
    ASSERT_TRUE(same(survey.bits(), download(threshold(on_device(odds), {strictness.ink - 1, Ink::bright}))));
    const HostImage pixels = reference::noise(with_samples(shape, 1 + round / 6 * 2, Sample::u8), round + 1);
    const auto most = static_cast<std::uint8_t>(round == 0 ? 255 : pick(0, 255));
    ASSERT_TRUE(same(page::average_cells(as_view(pixels), on_device(odds), most),
                     reference::average_cells(pixels.view(), odds.view(), most)));
  }
}

TEST_P(PageModel, EvensOutTheLightAsTheReferenceDoes) {
  for (const int channels : {1, 3}) {
    const Shape plane{pick(1, 150), pick(1, 40)};
    const HostImage pixels = reference::noise(with_samples(plane, channels, Sample::u8), 1);
    const HostImage gains = reference::paint(with_samples(plane, channels, Sample::u16),
                                             [&](int, int, int) { return pick(1500, 6000); });
    const HostImage guards = reference::noise(plane, 2);
    const HostImage odds = reference::noise(plane, 3);
    const int white = pick(0, 255);
    EXPECT_TRUE(same(page::even_light(as_view(pixels), as_view(gains), as_view(guards), as_view(odds), white),
                     reference::even_light({pixels.view(), gains.view(), guards.view(), odds.view()},
                                           page::doubtful_odds, white)));
  }
}

// dot_products.cl adds six products in 16 bits, and the next layer takes a byte for a value up to 127.
TEST(PageModelFile, StaysWithinWhatTheKernelsCanAdd) {
  const page::Model& model = page::model();
  EXPECT_LE(model.words.size() * sizeof(std::int32_t), 300'000);
  for (int result = 1; result <= std::ssize(model.layers); ++result) {
    const page::Model::Layer& layer = model.layers[result - 1];
    const bool is_output =
        result == model.ground_result || result == model.gate_result || result == model.ink_result;
    for (int c = 0; c < layer.channels; ++c) {
      const std::int32_t* numbers = &model.words[layer.start + 3 * c];
      EXPECT_LE(std::int64_t{numbers[1]} * numbers[2] >> 22, is_output ? 255 : 127);
    }
    const std::size_t end =
        result < std::ssize(model.layers) ? model.layers[result].start : model.words.size();
    const auto weights =
        std::as_bytes(std::span(model.words).first(end).subspan(layer.start + 3 * layer.channels));
    EXPECT_TRUE(std::ranges::all_of(
        weights, [](std::byte weight) { return std::abs(static_cast<std::int8_t>(weight)) <= 42; }));
  }
}

}  // namespace
}  // namespace pixkiln::test
