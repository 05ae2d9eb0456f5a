#include "jobs/blend_inputs.hpp"
#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(BlendFiles);

// RGBA with a clear corner. Together three are large enough for cells of 2 pixels.
HostImage photo_layer(int seed) {
  const HostImage photo = reference::photo({501, 399, 3}, seed);
  return reference::paint({501, 399, 4}, [&](int x, int y, int c) {
    return c < 3 ? reference::sample(photo.view(), x, y, c) : 255 * (x + y > 60);
  });
}

TEST_P(BlendFiles, TilesGiveTheSameAsOnePiece) {
  const TemporaryFolder folder;
  const std::vector<LayerFile> files{{folder / "a.tif", Point{-7, 3}},
                                     {folder / "b.png", Point{300, -20}},
                                     {folder / "c.tif", Point{151, 260}}};
  std::vector<Image> layers;
  for (const LayerFile& file : files) {
    layers.push_back(
        on_device(photo_layer(static_cast<int>(layers.size()))).with_metadata({.position = file.position}));
    write(layers.back(), file.path, {.compression = Compression::none});
  }
  const BlendOptions options{.layers = {.wrap = Wrap::both}, .file = {.compression = Compression::packbits}};
  const HostImage whole = download(blend_layers(layers, options.layers));

  for (const auto& [name, limits] :
       {std::pair{"small.png", jobs::TileLimits{9000, 0}}, {"some.tif", jobs::TileLimits{100000, 1000000}}}) {
    std::vector<std::pair<std::int64_t, std::int64_t>> steps;
    const JobControl control{.progress = [&](auto done, auto total) { steps.emplace_back(done, total); }};
    const JobReport report = jobs::blend_in_tiles(files, folder / name, options, context(), control, limits);
    EXPECT_TRUE(same(ImageReader(folder / name).decode().view(), whole.view()));
    EXPECT_GT(report.items, 10);
    EXPECT_EQ(steps.front().second, report.items);
    EXPECT_EQ(steps.back(), std::pair(report.items, report.items));
  }
}

TEST_P(BlendFiles, CancellingLeavesNothingBehind) {
  const TemporaryFolder folder;
  write(on_device(photo_layer(1)), folder / "a.tif");
  std::atomic<std::int64_t> done = 0;
  const JobControl control{.progress = [&](std::int64_t count, std::int64_t) { done = count; },
                           .cancelled = [&] { return done > 0; }};
  EXPECT_THROW(
      blend({{folder / "a.tif"}}, folder / "out.tif", {.seams = folder / "seams.png"}, context(), control),
      Cancelled);
  EXPECT_EQ(folder.files().size(), 1U);
}

}  // namespace
}  // namespace pixkiln::test
