// What each operation declares is true of it. These tests need no line for a new operation.
#include "tests/checks/example_checks.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

class Declared : public testing::TestWithParam<const graph::Signature*> {};

INSTANTIATE_TEST_SUITE_P(, Declared, testing::ValuesIn(catalog::signatures()),
                         [](const auto& each) { return each.param->name; });

// A part of the inputs gives the same pixels as the whole, further than the reach from where it was cut.
void expect_reach(const catalog::Example& example, graph::Reach reach, const HostImage& whole) {
  // With the view's own offset, this is odd again and needs no further program.
  const Point cut{6, 2};
  std::vector<Image> parts;
  for (const HostImage& input : checks::example_inputs(example)) {
    const Image view = checks::view_into_noise(input, context_for(Schedule::cpu));
    parts.push_back(crop(view, {cut.x, cut.y, view.width() - cut.x - 4, view.height() - cut.y}));
  }
  const HostImage part = std::move(checks::run_fused_on_views(example, parts).at(0));
  const Shape inner{part.shape().width - 2 * reach.columns, part.shape().height - reach.rows,
                    part.shape().channels, part.shape().type};
  const auto inner_of = [&](const HostImage& image, Point corner) {
    return reference::paint(inner, [&](int x, int y, int c) {
      return reference::sample(image.view(), corner.x + reach.columns + x, corner.y + reach.rows + y, c);
    });
  };
  EXPECT_TRUE(
      same(inner_of(part, {}).view(), inner_of(whole, cut).view(), checks::example_tolerance(inner.type)));
}

TEST_P(Declared, TheExampleGivesOneResultHoweverItRuns) {
  const std::vector<HostImage> on_cpu = checks::check_example(*GetParam(), context_for(Schedule::cpu));
  const std::vector<HostImage> on_gpu = checks::check_example(*GetParam(), context_for(Schedule::gpu));
  ASSERT_FALSE(on_cpu.empty());
  for (std::size_t index = 0; index < on_cpu.size(); ++index) {
    EXPECT_TRUE(same(on_gpu.at(index).view(), on_cpu[index].view(),
                     checks::example_tolerance(on_cpu[index].shape().type)));
  }
  const catalog::Example example(*GetParam());
  if (const auto reach = example.reach()) expect_reach(example, *reach, on_cpu[0]);
  for (const Schedule schedule : {Schedule::cpu, Schedule::gpu}) {
    context_for(schedule).finish();
    EXPECT_EQ(context_for(schedule).runtime()->guard_violations(), 0U);
  }
}

TEST_P(Declared, BuildingTheExampleLaunchesNothing) {
  const Context& context = context_for(Schedule::cpu);
  const catalog::Example example(*GetParam());
  std::vector<Image> inputs;
  for (const HostImage& input : checks::example_inputs(example))
    inputs.push_back(upload(input.view(), context));
  const std::uint64_t before = context.statistics().launches;
  EXPECT_FALSE(example.call(inputs).empty());
  EXPECT_EQ(context.statistics().launches, before);
}

// The example's inputs, with the first and all that were like it in another type.
std::vector<Image> inputs_of_type(const catalog::Example& example, Sample type) {
  const std::vector<Shape> shapes = example.shapes(45, 13);
  std::vector<Image> images;
  for (Shape shape : shapes) {
    if (shape.type == shapes[0].type && shape.width == shapes[0].width)
      shape = {shape.width, shape.height, type == Sample::bit ? 1 : shape.channels, type};
    images.push_back(upload(reference::noise(shape, 1), context_for(Schedule::cpu)));
  }
  return images;
}

TEST_P(Declared, TakesJustItsDeclaredTypesAndAdvisesOnOthers) {
  const catalog::Example example(*GetParam());
  const bool doubles = context_for(Schedule::cpu).device().doubles;
  for (const Sample type : any_type.list()) {
    if (!doubles && (type == Sample::i32 || type == Sample::f64)) continue;
    const std::vector<Image> inputs = inputs_of_type(example, type);
    bool untouched = false;
    const std::string message =
        refusal([&] { untouched = example.call(inputs).at(0).node() == inputs[0].node(); });
    // An operation that finds nothing to do may hand back an image of any type.
    if (untouched) continue;
    const bool advised = message.find("give it `") != std::string::npos;
    EXPECT_NE(advised, GetParam()->inputs[0].types.contains(type)) << name(type) << ": " << message;
  }
}

}  // namespace
}  // namespace pixkiln::test
