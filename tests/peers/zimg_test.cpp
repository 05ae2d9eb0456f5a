#include <zimg++.hpp>

#include "tests/device_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Zimg);

// zimg wants rows that start at a multiple of 64 bytes, so planes are views of wider images.
std::vector<HostImage> roomy_planes(const FrameFormat& format, int seed) {
  std::vector<HostImage> planes;
  for (const Shape& shape : format.plane_shapes())
    planes.push_back(reference::noise({(shape.width + 63) / 64 * 64, shape.height}, seed++));
  return planes;
}

zimgxx::zimage_format describe(const FrameFormat& format, int fields, int field) {
  zimgxx::zimage_format described;
  described.width = format.width;
  described.height = format.height / fields;
  described.pixel_type = ZIMG_PIXEL_BYTE;
  described.subsample_w = described.subsample_h = 1;
  described.color_family = ZIMG_COLOR_YUV;
  described.chroma_location = std::array{ZIMG_CHROMA_LEFT, ZIMG_CHROMA_CENTER, ZIMG_CHROMA_TOP_LEFT}.at(
      static_cast<std::size_t>(format.siting));
  if (fields == 2) described.field_parity = field == 0 ? ZIMG_FIELD_TOP : ZIMG_FIELD_BOTTOM;
  return described;
}

std::vector<HostImage> zimg_resize(const std::vector<HostImage>& planes, const FrameFormat& from,
                                   const FrameFormat& to, Filter filter) {
  std::vector<HostImage> result = roomy_planes(to, 0);
  zimgxx::zfilter_graph_builder_params settings;
  settings.resample_filter = settings.resample_filter_uv =
      std::array{ZIMG_RESIZE_POINT, ZIMG_RESIZE_BILINEAR, ZIMG_RESIZE_BICUBIC, ZIMG_RESIZE_LANCZOS,
                 ZIMG_RESIZE_SPLINE36}
          .at(static_cast<std::size_t>(filter));
  const int fields = from.fields == FieldOrder::progressive ? 1 : 2;
  for (int field = 0; field < fields; ++field) {
    const auto graph =
        zimgxx::FilterGraph::build(describe(from, fields, field), describe(to, fields, field), &settings);
    zimgxx::zimage_buffer_const source;
    zimgxx::zimage_buffer target;
    for (int p = 0; p < 3; ++p) {
      source.plane[p] = {planes[p].row(field), static_cast<std::ptrdiff_t>(planes[p].stride()) * fields,
                         ZIMG_BUFFER_MAX};
      target.plane[p] = {result[p].row(field), static_cast<std::ptrdiff_t>(result[p].stride()) * fields,
                         ZIMG_BUFFER_MAX};
    }
    HostImage scratch(Shape{4096, static_cast<int>(graph.get_tmp_size() / 4096 + 1)});
    graph.process(source, target, scratch.row(0));
  }
  return result;
}

void expect_zimgs_bytes(const FrameFormat& from, const ResizeOptions& size, PixelFormat layout,
                        const Context& context) {
  const std::vector<HostImage> planes = roomy_planes(from, from.width);
  std::vector<PlaneView> views(3);
  std::ranges::transform(planes, views.begin(), [](const HostImage& plane) {
    return PlaneView{plane.row(0), plane.stride()};
  });
  const Frame source = convert(upload(from, views, context), layout);
  const Frame scaled = convert(resize(source, size), PixelFormat::yuv420p);
  const std::vector<HostImage> expected = zimg_resize(planes, from, scaled.format(), size.filter);
  for (int p = 0; p < 3; ++p) {
    const Image& plane = scaled.planes()[p];
    ASSERT_TRUE(same(Download(plane).pixels(),
                     reference::part_of(expected[p].view(), {0, 0, plane.width(), plane.height()})))
        << "plane " << p << " from " << from.width << 'x' << from.height << " with " << name(size.filter);
  }
}

TEST_P(Zimg, FramesEqualItsBytesAtAnyRatio) {
  for (int round = 0; round < 400 && !HasFailure(); ++round) {
    const FrameFormat from{PixelFormat::yuv420p, 2 * pick(1, 200), 4 * pick(1, 40),
                           static_cast<ChromaSiting>(round % 3),
                           round % 7 == 0 ? FieldOrder::top_first : FieldOrder::progressive};
    expect_zimgs_bytes(from, {2 * pick(1, 200), 4 * pick(1, 40), static_cast<Filter>(round % 5)},
                       static_cast<PixelFormat>(round % 2), context());
  }
}

TEST_P(Zimg, FramesEqualItsBytesAtCommonSizes) {
  for (int filter = 0; filter < 5; ++filter) {
    for (const auto& [width, height] :
         {std::pair{640, 360}, {854, 480}, {1920, 1080}, {960, 720}, {1280, 540}, {320, 240}}) {
      expect_zimgs_bytes({PixelFormat::yuv420p, 1280, 720}, {width, height, static_cast<Filter>(filter)},
                         PixelFormat::nv12, context());
    }
  }
}

}  // namespace
}  // namespace pixkiln::test
