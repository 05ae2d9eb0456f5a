#include <zimg++.hpp>

#include "base/frame_layout.hpp"
#include "tests/frame_test.hpp"

namespace pixkiln::test {
namespace {

IN_BOTH_SCHEDULES(Zimg);

// zimg wants rows that start at a multiple of 64 bytes, so planes are views of wider images.
std::vector<HostImage> roomy_planes(const FrameFormat& format, int seed) {
  std::vector<HostImage> planes;
  for (const Shape& shape : format.plane_shapes()) {
    HostImage& plane = planes.emplace_back(
        reference::noise({(shape.width + 63) / 64 * 64, shape.height, 1, shape.type}, seed++));
    for (int y = 0; shape.type == Sample::u16 && y < shape.height; ++y) {
      for (int x = 0; x < shape.width; ++x)
        plane.row<std::uint16_t>(y)[x] &= layout_of(format.pixels).highest();
    }
  }
  return planes;
}

zimgxx::zimage_format describe(const FrameFormat& format, int fields, int field) {
  const FrameLayout& layout = layout_of(format.pixels);
  zimgxx::zimage_format described;
  described.width = format.width;
  described.height = format.height / fields;
  described.pixel_type = layout.depth == 8 ? ZIMG_PIXEL_BYTE : ZIMG_PIXEL_WORD;
  described.depth = layout.depth;
  described.subsample_w = layout.across / 2;
  described.subsample_h = layout.down / 2;
  described.color_family =
      std::array{ZIMG_COLOR_YUV, ZIMG_COLOR_GREY, ZIMG_COLOR_RGB}.at(static_cast<std::size_t>(layout.family));
  described.matrix_coefficients = layout.family == ColourFamily::rgb
                                      ? ZIMG_MATRIX_RGB
                                      : static_cast<zimg_matrix_coefficients_e>(matrix_of(format));
  described.pixel_range = has_full_range(format) ? ZIMG_RANGE_FULL : ZIMG_RANGE_LIMITED;
  described.chroma_location = static_cast<zimg_chroma_location_e>(format.siting);
  if (fields == 2) described.field_parity = field == 0 ? ZIMG_FIELD_TOP : ZIMG_FIELD_BOTTOM;
  return described;
}

// FFmpeg's planes are G, B, R, and zimg's R, G, B.
std::size_t zimg_plane(const FrameFormat& format, std::size_t plane) {
  return layout_of(format.pixels).family == ColourFamily::rgb ? (plane + 1) % 3 : plane;
}

std::vector<HostImage> zimg_convert(const std::vector<HostImage>& planes, const FrameFormat& from,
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
    for (std::size_t p = 0; p < planes.size(); ++p) {
      source.plane[zimg_plane(from, p)] = {
          planes[p].row(field), static_cast<std::ptrdiff_t>(planes[p].stride()) * fields, ZIMG_BUFFER_MAX};
    }
    for (std::size_t p = 0; p < result.size(); ++p) {
      target.plane[zimg_plane(to, p)] = {
          result[p].row(field), static_cast<std::ptrdiff_t>(result[p].stride()) * fields, ZIMG_BUFFER_MAX};
    }
    HostImage scratch(Shape{4096, static_cast<int>(graph.get_tmp_size() / 4096 + 1)});
    graph.process(source, target, scratch.row(0));
  }
  return result;
}

std::string words_for(const FrameFormat& format) {
  return (testing::Message() << name(format.pixels) << ' ' << format.width << 'x' << format.height << ' '
                             << name(format.matrix) << (has_full_range(format) ? " full" : " limited")
                             << " siting " << static_cast<int>(format.siting)
                             << (is_interlaced(format) ? " interlaced" : ""))
      .GetString();
}

// `layout` holds the same samples as `from`, which is planar.
void expect_like_zimg(const FrameFormat& from, const FrameConversion& to, PixelFormat layout,
                      double tolerance, const Context& context) {
  const std::vector<HostImage> planes = roomy_planes(from, from.width);
  std::vector<PlaneView> views(planes.size());
  std::ranges::transform(planes, views.begin(), [](const HostImage& plane) {
    return PlaneView{plane.row(0), plane.stride()};
  });
  const Frame source = convert(upload(from, views, context), layout);
  for (const Image& plane : source.planes()) plane.evaluate();
  const Frame result = convert(source, to);
  const std::vector<HostImage> expected = zimg_convert(planes, from, result.format(), to.size.filter);
  for (std::size_t p = 0; p < expected.size(); ++p) {
    const Image& plane = result.planes()[p];
    ASSERT_TRUE(same(Download(plane).pixels(),
                     reference::part_of(expected[p].view(), {0, 0, plane.width(), plane.height()}),
                     tolerance))
        << "plane " << p << " from " << words_for(from) << " to " << words_for(result.format()) << " with "
        << name(to.size.filter);
  }
}

void expect_zimgs_bytes(const FrameFormat& from, const ResizeOptions& size, PixelFormat layout,
                        const Context& context) {
  expect_like_zimg(from, {from.pixels, size}, layout, 0, context);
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

TEST_P(Zimg, DeepFramesEqualItsBytes) {
  for (int round = 0; round < 30 && !HasFailure(); ++round) {
    const PixelFormat pixels =
        std::array{PixelFormat::yuv420p10, PixelFormat::yuv422p12, PixelFormat::yuv444p16}.at(round % 3);
    expect_zimgs_bytes({pixels, 2 * pick(50, 99), 2 * pick(20, 40)}, {2 * pick(10, 49), 2 * pick(1, 19)},
                       pixels, context());
  }
}

// Each pair of formats costs a dozen kernels. PIXKILN_ZIMG_SOURCE names a format to try with ten others
// instead.
std::vector<std::pair<PixelFormat, PixelFormat>> format_pairs() {
  using enum PixelFormat;
  const char* source = std::getenv("PIXKILN_ZIMG_SOURCE");
  if (source == nullptr) return {{yuv420p10, yuv420p}};
  std::vector<std::pair<PixelFormat, PixelFormat>> pairs;
  for (const PixelFormat to :
       {yuv420p, yuv422p, yuv444p, yuv420p10, yuv422p12, yuv444p16, gray, gray10, gbrp, gbrp16})
    pairs.emplace_back(parse_pixel_format(source), to);
  return pairs;
}

TEST(ZimgConversions, AreWithinOne) {
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  const auto pick = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  const auto matrix = [&] {
    return std::array{ColourMatrix::bt601, ColourMatrix::bt709, ColourMatrix::bt2020}.at(pick(0, 2));
  };
  const auto range = [&] { return static_cast<ColourRange>(pick(1, 2)); };
  const auto siting = [&] { return static_cast<ChromaSiting>(pick(0, 5)); };
  for (const auto& [before, after] : format_pairs()) {
    for (int round = 0; round < 40; ++round) {
      const FrameFormat from{before,
                             16 * pick(3, 9),
                             4 * pick(8, 20),
                             siting(),
                             round % 7 == 0 ? FieldOrder::top_first : FieldOrder::progressive,
                             matrix(),
                             range()};
      ResizeOptions size{.filter = static_cast<Filter>(pick(1, 4))};
      if (round % 2 == 0) size = {16 * pick(1, 2), 4 * pick(4, 7), size.filter};
      if (round % 4 == 0 && format_pairs().size() > 2)
        size = {2 * pick(8, 120), 4 * pick(4, 40), size.filter};
      // A last bit that rounds the other way before an enlargement can grow in it.
      const bool deep_and_larger =
          layout_of(after).depth == 16 && (size.width > from.width || size.height > from.height);
      expect_like_zimg(from, {after, size, round % 3 == 0 ? matrix() : from.matrix, range(), siting()},
                       before, deep_and_larger ? 2 : 1, in_own_schedule());
    }
  }
}

}  // namespace
}  // namespace pixkiln::test
