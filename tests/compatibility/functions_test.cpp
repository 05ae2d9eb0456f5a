// Every released function and method, by its address and exact type, so that each must compile and link.
#include <gtest/gtest.h>

#include <concepts>
#include <type_traits>

#include "pixkiln/arithmetic.hpp"
#include "pixkiln/blend.hpp"
#include "pixkiln/blur.hpp"
#include "pixkiln/catalog.hpp"
#include "pixkiln/components.hpp"
#include "pixkiln/context.hpp"
#include "pixkiln/devices.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/files.hpp"
#include "pixkiln/frame.hpp"
#include "pixkiln/image.hpp"
#include "pixkiln/interop.hpp"
#include "pixkiln/jobs.hpp"
#include "pixkiln/limits.hpp"
#include "pixkiln/morphology.hpp"
#include "pixkiln/orientation.hpp"
#include "pixkiln/own_code.hpp"
#include "pixkiln/page.hpp"
#include "pixkiln/panorama.hpp"
#include "pixkiln/pixels.hpp"
#include "pixkiln/pixkiln.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/pyramid.hpp"
#include "pixkiln/resize.hpp"
#include "pixkiln/scan.hpp"
#include "pixkiln/threshold.hpp"
#include "pixkiln/video.hpp"
#include "pixkiln/video_pipeline.hpp"

namespace pixkiln::released {
namespace {

// For a name with one function. A second would break `auto f = &name`, and so fails to compile here too.
template <typename Released, typename Found>
void expect_only(Found function) {
  static_assert(std::is_convertible_v<Found, Released>);
  EXPECT_TRUE(function != nullptr);
}

template <typename Released>
void expect_overload(Released function) {
  EXPECT_TRUE(function != nullptr);
}

TEST(ReleasedFunctions, Arithmetic) {
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::add);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::subtract);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::multiply);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::divide);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::pow);
  expect_overload<Image (*)(const Operand&, const Operand&)>(&pixkiln::min);
  expect_overload<Image (*)(const Operand&, const Operand&)>(&pixkiln::max);
  expect_only<Image (*)(const Image&, const Operand&, const Operand&)>(&pixkiln::clamp);
  expect_only<Image (*)(const Image&)>(&pixkiln::abs);
  expect_only<Image (*)(const Image&)>(&pixkiln::negate);
  expect_only<Image (*)(const Image&)>(&pixkiln::sqrt);
  expect_only<Image (*)(const Image&)>(&pixkiln::exp);
  expect_only<Image (*)(const Image&)>(&pixkiln::log);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::less);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::less_equal);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::greater);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::greater_equal);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::equal);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::not_equal);
  expect_only<Image (*)(const Image&, const Operand&, const Operand&)>(&pixkiln::select);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::bitwise_and);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::bitwise_or);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::bitwise_xor);
  expect_only<Image (*)(const Image&)>(&pixkiln::bitwise_not);
  expect_only<Image (*)(const Image&, const Image&)>(&pixkiln::lookup);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator+);
  expect_overload<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator-);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator*);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator/);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator<);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator<=);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator>);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator>=);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator==);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator!=);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator&);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator|);
  expect_only<Image (*)(const Operand&, const Operand&)>(&pixkiln::operator^);
  expect_overload<Image (*)(const Image&)>(&pixkiln::operator-);
  expect_only<Image (*)(const Image&)>(&pixkiln::operator~);
  expect_only<std::vector<double> (*)(const Image&)>(&pixkiln::sum);
  expect_only<std::vector<double> (*)(const Image&)>(&pixkiln::mean);
  expect_overload<std::vector<double> (*)(const Image&)>(&pixkiln::min);
  expect_overload<std::vector<double> (*)(const Image&)>(&pixkiln::max);
}

TEST(ReleasedFunctions, Blend) {
  expect_only<void (MultiBandBlender::*)(const Rect&)>(&MultiBandBlender::prepare);
  expect_only<void (MultiBandBlender::*)(const Image&, const Image&, Point)>(&MultiBandBlender::feed);
  expect_only<Blended (MultiBandBlender::*)()>(&MultiBandBlender::blend);
  expect_only<Wrap (*)(std::string_view)>(&pixkiln::parse_wrap);
  expect_only<Image (*)(const std::vector<Image>&, const LayerBlendOptions&)>(&pixkiln::blend_layers);
}

TEST(ReleasedFunctions, Blur) {
  expect_only<Image (*)(const Image&, const GaussianOptions&)>(&pixkiln::gaussian_blur);
  expect_only<Image (*)(const Image&, const BoxOptions&)>(&pixkiln::box_blur);
}

TEST(ReleasedFunctions, Catalog) {
  expect_only<const std::vector<Operation>& (*)()>(&pixkiln::operations);
  expect_only<const Operation& (*)(std::string_view)>(&pixkiln::find_operation);
  expect_only<ImageFunction (*)(std::string_view)>(&pixkiln::parse_operation);
}

TEST(ReleasedFunctions, Components) {
  expect_only<Image (*)(const Image&, const Image&, const ComponentOptions&)>(&pixkiln::seed_fill);
  expect_only<Image (*)(const Image&, const SizeFilter&)>(&pixkiln::filter_components);
  expect_only<std::vector<Component> (*)(const Image&, const ComponentOptions&)>(&pixkiln::components);
  expect_only<Image (*)(const Image&, const ComponentOptions&)>(&pixkiln::label);
}

TEST(ReleasedFunctions, Context) {
  expect_only<Context (*)(const ContextOptions&)>(&Context::open_in_background);
  expect_only<const Context& (*)()>(&Context::standard);
  expect_only<const DeviceChoice& (Context::*)() const>(&Context::choice);
  expect_only<const DeviceInfo& (Context::*)() const>(&Context::device);
  expect_only<Schedule (Context::*)() const>(&Context::schedule);
  expect_only<Statistics (Context::*)() const>(&Context::statistics);
  expect_only<void (Context::*)() const>(&Context::finish);
}

TEST(ReleasedFunctions, Devices) {
  expect_overload<std::string_view (*)(DeviceType)>(&pixkiln::name);
  expect_only<std::vector<PlatformInfo> (*)()>(&pixkiln::list_platforms);
  expect_only<DeviceChoice (*)(const std::vector<PlatformInfo>&, std::string_view)>(&pixkiln::choose_device);
}

TEST(ReleasedFunctions, Files) {
  expect_only<int (ImageReader::*)() const>(&ImageReader::pages);
  expect_only<HostImage (ImageReader::*)(int) const>(&ImageReader::decode);
  expect_only<Image (*)(const std::filesystem::path&, const Context&)>(&pixkiln::read);
  expect_only<Compression (*)(std::string_view)>(&pixkiln::parse_compression);
  expect_only<void (*)(const Image&, const std::filesystem::path&, const WriteOptions&)>(&pixkiln::write);
}

TEST(ReleasedFunctions, Frame) {
  expect_overload<std::string_view (*)(PixelFormat)>(&pixkiln::name);
  expect_overload<std::string_view (*)(ColourMatrix)>(&pixkiln::name);
  expect_only<PixelFormat (*)(std::string_view)>(&pixkiln::parse_pixel_format);
  expect_only<ColourMatrix (*)(std::string_view)>(&pixkiln::parse_colour_matrix);
  expect_only<ColourRange (*)(std::string_view)>(&pixkiln::parse_colour_range);
  expect_only<ChromaSiting (*)(std::string_view)>(&pixkiln::parse_chroma_siting);
  expect_only<FieldOrder (*)(std::string_view)>(&pixkiln::parse_field_order);
  expect_only<std::vector<Shape> (FrameFormat::*)() const>(&FrameFormat::plane_shapes);
  expect_only<std::size_t (FrameFormat::*)() const>(&FrameFormat::bytes);
  expect_only<const FrameFormat& (Frame::*)() const>(&Frame::format);
  expect_only<const std::vector<Image>& (Frame::*)() const>(&Frame::planes);
  expect_overload<Frame (*)(const FrameFormat&, std::span<const PlaneView>, const Context&)>(
      &pixkiln::upload);
  expect_overload<void (*)(const Frame&, std::span<const PlaneBuffer>)>(&pixkiln::download);
  expect_only<const FrameFormat& (FrameStaging::*)() const>(&FrameStaging::format);
  expect_only<std::span<std::byte> (FrameStaging::*)()>(&FrameStaging::bytes);
  expect_only<Frame (FrameStaging::*)()>(&FrameStaging::upload);
  expect_only<FrameFormat (*)(const FrameFormat&, const Margins&)>(&pixkiln::cropped);
  expect_overload<Frame (*)(const Frame&, const Margins&)>(&pixkiln::crop);
  expect_only<std::optional<Margins> (*)(const Frame&)>(&pixkiln::find_bars);
  expect_only<FrameFormat (*)(const FrameFormat&, const FrameConversion&)>(&pixkiln::converted);
  expect_overload<Frame (*)(const Frame&, const FrameConversion&)>(&pixkiln::convert);
  expect_overload<Frame (*)(const Frame&, PixelFormat)>(&pixkiln::convert);
  expect_overload<Frame (*)(const Frame&, const ResizeOptions&)>(&pixkiln::resize);
}

TEST(ReleasedFunctions, Image) {
  expect_only<const Shape& (Image::*)() const>(&Image::shape);
  expect_only<int (Image::*)() const>(&Image::width);
  expect_only<int (Image::*)() const>(&Image::height);
  expect_only<int (Image::*)() const>(&Image::channels);
  expect_only<Sample (Image::*)() const>(&Image::type);
  expect_only<Context (Image::*)() const>(&Image::context);
  expect_only<const Metadata& (Image::*)() const>(&Image::metadata);
  expect_only<Image (Image::*)(Metadata) const>(&Image::with_metadata);
  expect_only<void (Image::*)() const>(&Image::evaluate);
  expect_overload<Image (*)(const PixelView&, const Context&)>(&pixkiln::upload);
  expect_overload<Image (*)(HostImage, const Context&)>(&pixkiln::upload);
  expect_overload<Image (*)(const PixelView&, const Context&)>(&pixkiln::wrap);
  expect_only<std::string (*)(const Image&, const ExplainOptions&)>(&pixkiln::explain);
  expect_only<PixelView (Download::*)() const>(&Download::pixels);
  expect_overload<HostImage (*)(const Image&)>(&pixkiln::download);
  expect_overload<void (*)(const Image&, void*, std::size_t)>(&pixkiln::download);
}

TEST(ReleasedFunctions, Interop) {
  expect_only<Context (*)(cl_context, cl_command_queue, const ContextOptions&)>(&pixkiln::adopt);
  expect_only<cl_context (*)(const Context&)>(&pixkiln::opencl_context);
  expect_only<cl_command_queue (*)(const Context&)>(&pixkiln::opencl_queue);
  expect_overload<Image (*)(cl_mem, const Shape&, const BufferLayout&, const Context&)>(&pixkiln::wrap);
  expect_only<cl_mem (ExposedBuffer::*)() const>(&ExposedBuffer::buffer);
  expect_only<const BufferLayout& (ExposedBuffer::*)() const>(&ExposedBuffer::layout);
}

TEST(ReleasedFunctions, Jobs) {
  expect_only<JobReport (*)(const std::filesystem::path&, const std::vector<ImageFunction>&,
                            const std::filesystem::path&, const Context&, const JobControl&)>(&pixkiln::run);
}

TEST(ReleasedFunctions, Limits) {
  expect_only<Limits (*)()>(&pixkiln::limits);
  expect_only<void (*)(const Limits&)>(&pixkiln::set_limits);
}

TEST(ReleasedFunctions, Morphology) {
  expect_only<Image (*)(const Image&, const Brick&)>(&pixkiln::dilate);
  expect_only<Image (*)(const Image&, const Brick&)>(&pixkiln::erode);
  expect_only<Image (*)(const Image&, const Brick&)>(&pixkiln::open);
  expect_only<Image (*)(const Image&, const Brick&)>(&pixkiln::close);
  expect_only<Image (*)(const Image&, const Brick&)>(&pixkiln::close_safe);
}

TEST(ReleasedFunctions, Orientation) {
  expect_only<Image (*)(const Image&, const FlipOptions&)>(&pixkiln::flip);
  expect_only<Image (*)(const Image&, const TurnOptions&)>(&pixkiln::turn);
  expect_only<Image (*)(const Image&, const RotateOptions&)>(&pixkiln::rotate);
}

TEST(ReleasedFunctions, OwnCode) {
  expect_only<Image (*)(const std::string&, const std::vector<Image>&, const ExpressionOptions&)>(
      &pixkiln::expression);
  expect_only<void (Kernels::*)(const std::string&, std::string)>(&Kernels::add);
  expect_only<Image (Kernels::*)(const std::string&, const Shape&, const std::vector<KernelArgument>&,
                                 const LaunchOptions&) const>(&Kernels::launch);
}

TEST(ReleasedFunctions, Page) {
  expect_only<Image (*)(const Image&, const FlattenOptions&)>(&pixkiln::flatten);
  expect_only<Skew (*)(const Image&)>(&pixkiln::find_skew);
  expect_only<Image (*)(const Image&)>(&pixkiln::deskew);
  expect_only<Image (*)(const Image&, const LineOptions&)>(&pixkiln::horizontal_lines);
  expect_only<Image (*)(const Image&, const LineOptions&)>(&pixkiln::vertical_lines);
  expect_only<Image (*)(const Image&, const LineOptions&)>(&pixkiln::remove_lines);
  expect_only<Binarization (*)(std::string_view)>(&pixkiln::parse_binarization);
  expect_only<CleanPage (*)(const Image&, const PageOptions&)>(&pixkiln::clean_page);
}

TEST(ReleasedFunctions, Panorama) {
  expect_only<JobReport (*)(const std::vector<LayerFile>&, const std::filesystem::path&, const BlendOptions&,
                            const Context&, const JobControl&)>(&pixkiln::blend);
}

TEST(ReleasedFunctions, Pixels) {
  expect_overload<std::string_view (*)(Sample)>(&pixkiln::name);
  expect_only<std::size_t (Shape::*)() const>(&Shape::row_bytes);
  expect_only<std::string (*)(const Shape&)>(&pixkiln::to_string);
  expect_only<const Shape& (HostImage::*)() const>(&HostImage::shape);
  expect_only<std::size_t (HostImage::*)() const>(&HostImage::stride);
  expect_only<PixelView (HostImage::*)() const>(&HostImage::view);
}

TEST(ReleasedFunctions, Point) {
  expect_overload<Image (*)(const Image&, const Rect&)>(&pixkiln::crop);
  expect_only<Image (*)(const Image&)>(&pixkiln::copy);
  expect_overload<Image (*)(const Image&, const ConvertOptions&)>(&pixkiln::convert);
  expect_only<Image (*)(const Image&)>(&pixkiln::eight_bit);
  expect_only<Image (*)(const Image&)>(&pixkiln::grey);
  expect_only<Image (*)(const Image&)>(&pixkiln::over_white);
  expect_only<Image (*)(const Image&)>(&pixkiln::with_alpha);
  expect_only<Image (*)(const Image&)>(&pixkiln::pack_rgb);
  expect_only<Image (*)(const Image&, const UnpackOptions&)>(&pixkiln::unpack_rgb);
  expect_only<std::vector<Image> (*)(const Image&)>(&pixkiln::split);
  expect_only<Image (*)(const std::vector<Image>&)>(&pixkiln::merge);
  expect_only<Image (*)(const Image&, const std::vector<int>&)>(&pixkiln::reorder);
}

TEST(ReleasedFunctions, Pyramid) {
  expect_only<Image (*)(const Image&)>(&pixkiln::pyramid_down);
  expect_only<Image (*)(const Image&)>(&pixkiln::pyramid_up);
  expect_only<std::vector<Image> (*)(const Image&, int)>(&pixkiln::laplacian_pyramid);
  expect_only<Image (*)(const std::vector<Image>&)>(&pixkiln::collapse_pyramid);
  expect_only<Image (*)(const Image&, const Image&)>(&pixkiln::normalise_by_weights);
}

TEST(ReleasedFunctions, Resize) {
  expect_overload<std::string_view (*)(Filter)>(&pixkiln::name);
  expect_only<Filter (*)(std::string_view)>(&pixkiln::parse_filter);
  expect_overload<Image (*)(const Image&, const ResizeOptions&)>(&pixkiln::resize);
}

TEST(ReleasedFunctions, Scan) {
  expect_only<JobReport (*)(const std::vector<std::filesystem::path>&, const std::filesystem::path&,
                            const ScanOptions&, const Context&, const JobControl&)>(&pixkiln::scan);
}

TEST(ReleasedFunctions, Threshold) {
  expect_only<Image (*)(const Image&)>(&pixkiln::histogram);
  expect_overload<Image (*)(const Image&, std::span<const Threshold>)>(&pixkiln::threshold);
  expect_overload<Image (*)(const Image&, const Threshold&)>(&pixkiln::threshold);
  expect_only<int (*)(std::span<const std::int32_t, 256>)>(&pixkiln::otsu_level);
  expect_only<std::vector<Threshold> (*)(const Image&)>(&pixkiln::otsu_thresholds);
  expect_only<Image (*)(const Image&)>(&pixkiln::otsu);
  expect_only<Image (*)(const Image&, const SauvolaOptions&)>(&pixkiln::sauvola);
}

TEST(ReleasedFunctions, Video) {
  expect_only<JobReport (*)(const std::filesystem::path&, const std::filesystem::path&, const VideoOptions&,
                            const Context&, const JobControl&)>(&pixkiln::video);
}

TEST(ReleasedFunctions, VideoPipeline) {
  expect_only<Deinterlace (*)(std::string_view)>(&pixkiln::parse_deinterlace);
  expect_only<VideoFormat (VideoPipeline::*)() const>(&VideoPipeline::output);
  expect_only<std::vector<TimedFrame> (VideoPipeline::*)(TimedFrame)>(&VideoPipeline::push);
  expect_only<std::vector<TimedFrame> (VideoPipeline::*)()>(&VideoPipeline::flush);
}

}  // namespace
}  // namespace pixkiln::released
