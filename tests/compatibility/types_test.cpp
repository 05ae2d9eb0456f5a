// The released enumerations, constants, classes and default values, and the arguments that may be left out.
#include <gtest/gtest.h>

#include <concepts>

#include "pixkiln/interop.hpp"
#include "pixkiln/pixkiln.hpp"

namespace pixkiln::released {

// Stands for an argument in a call that is never made.
template <typename T>
T some();

template <typename Enum>
constexpr bool count_from_zero(std::initializer_list<Enum> values) {
  int expected = 0;
  for (const Enum value : values) {
    if (static_cast<int>(value) != expected++) return false;
  }
  return true;
}

static_assert(count_from_zero({DeviceType::gpu, DeviceType::cpu, DeviceType::accelerator}));
static_assert(count_from_zero({Schedule::automatic, Schedule::gpu, Schedule::cpu}));
static_assert(count_from_zero({Sample::bit, Sample::u8, Sample::i8, Sample::u16, Sample::i16, Sample::i32,
                               Sample::f32, Sample::f64}));
static_assert(max_side >= 1 << 20);
static_assert(max_pixels >= (std::int64_t{1} << 31) - 1);
static_assert(max_position >= 1 << 29);
static_assert(count_from_zero({BlendWeights::f32, BlendWeights::i16}));
static_assert(count_from_zero({Wrap::none, Wrap::horizontal, Wrap::vertical, Wrap::both}));
static_assert(count_from_zero({Parameter::Kind::integer, Parameter::Kind::number, Parameter::Kind::choice,
                               Parameter::Kind::text}));
static_assert(count_from_zero({Connectivity::four, Connectivity::eight}));
static_assert(count_from_zero({Compression::none, Compression::lzw, Compression::deflate,
                               Compression::packbits}));
static_assert(count_from_zero({Filter::point, Filter::bilinear, Filter::bicubic, Filter::lanczos,
                               Filter::spline36, Filter::gaussian}));
static_assert(count_from_zero(
    {PixelFormat::yuv420p, PixelFormat::nv12,      PixelFormat::nv21,      PixelFormat::p010,
     PixelFormat::p016,    PixelFormat::yuv420p10, PixelFormat::yuv420p12, PixelFormat::yuv420p16,
     PixelFormat::yuv422p, PixelFormat::yuv422p10, PixelFormat::yuv422p12, PixelFormat::yuv422p16,
     PixelFormat::yuv444p, PixelFormat::yuv444p10, PixelFormat::yuv444p12, PixelFormat::yuv444p16,
     PixelFormat::yuv411p, PixelFormat::yuv410p,   PixelFormat::yuv440p,   PixelFormat::yuyv422,
     PixelFormat::uyvy422, PixelFormat::gray,      PixelFormat::gray10,    PixelFormat::gray12,
     PixelFormat::gray16,  PixelFormat::rgb24,     PixelFormat::bgr24,     PixelFormat::rgba,
     PixelFormat::bgra,    PixelFormat::rgb48,     PixelFormat::gbrp,      PixelFormat::gbrp10,
     PixelFormat::gbrp12,  PixelFormat::gbrp16}));
static_assert(static_cast<int>(ColourMatrix::bt709) == 1);
static_assert(static_cast<int>(ColourMatrix::unspecified) == 2);
static_assert(static_cast<int>(ColourMatrix::fcc) == 4);
static_assert(static_cast<int>(ColourMatrix::bt470bg) == 5);
static_assert(static_cast<int>(ColourMatrix::bt601) == 6);
static_assert(static_cast<int>(ColourMatrix::smpte240m) == 7);
static_assert(static_cast<int>(ColourMatrix::bt2020) == 9);
static_assert(count_from_zero({ColourRange::unspecified, ColourRange::limited, ColourRange::full}));
static_assert(count_from_zero({ChromaSiting::left, ChromaSiting::centre, ChromaSiting::top_left,
                               ChromaSiting::top, ChromaSiting::bottom_left, ChromaSiting::bottom}));
static_assert(count_from_zero({FieldOrder::progressive, FieldOrder::top_first, FieldOrder::bottom_first}));
static_assert(count_from_zero({Boundary::asymmetric, Boundary::symmetric}));
static_assert(count_from_zero({FlipAxis::horizontal, FlipAxis::vertical}));
static_assert(count_from_zero({RotatedSize::keep, RotatedSize::expand}));
static_assert(count_from_zero({Binarization::automatic, Binarization::otsu, Binarization::sauvola}));
static_assert(count_from_zero({Rounding::even, Rounding::away}));
static_assert(count_from_zero({Ink::dark, Ink::bright, Ink::none}));
static_assert(count_from_zero({Deinterlace::automatic, Deinterlace::off, Deinterlace::decomb,
                               Deinterlace::yadif, Deinterlace::bwdif}));

static_assert(std::constructible_from<Context, const ContextOptions&>);
static_assert(std::equality_comparable<Shape>);
static_assert(std::equality_comparable<Point>);
static_assert(std::equality_comparable<Rect>);
static_assert(std::equality_comparable<Resolution>);
static_assert(std::constructible_from<HostImage, const Shape&>);
static_assert(std::constructible_from<HostImage, const PixelView&>);
static_assert(std::constructible_from<Download, const Image&>);
static_assert(std::constructible_from<Operand, const Image&>);
static_assert(std::constructible_from<Operand, double>);
static_assert(std::constructible_from<MultiBandBlender, const MultiBandOptions&>);
static_assert(std::constructible_from<MultiBandBlender>);
static_assert(std::same_as<Settings, std::map<std::string, std::string>>);
static_assert(std::same_as<ImageFunction, std::function<Image(const Image&)>>);
static_assert(std::equality_comparable<Component>);
static_assert(std::derived_from<Error, std::runtime_error>);
static_assert(std::derived_from<ArgumentError, Error>);
static_assert(std::derived_from<FileError, Error>);
static_assert(std::derived_from<DeviceError, Error>);
static_assert(std::derived_from<Cancelled, Error>);
static_assert(std::constructible_from<Cancelled>);
static_assert(std::constructible_from<ImageReader, const std::filesystem::path&>);
static_assert(std::equality_comparable<Ratio>);
static_assert(std::equality_comparable<FrameFormat>);
static_assert(std::constructible_from<Frame, const FrameFormat&, std::vector<Image>>);
static_assert(std::constructible_from<FrameStaging, const FrameFormat&, Context>);
static_assert(std::constructible_from<FrameStaging, const FrameFormat&>);
static_assert(std::equality_comparable<Margins>);
static_assert(std::constructible_from<ExposedBuffer, const Image&>);
static_assert(std::same_as<KernelArgument,
                           std::variant<Image, std::int32_t, std::uint32_t, std::int64_t, float, double>>);
static_assert(std::constructible_from<Kernels, Context>);
static_assert(std::constructible_from<Kernels>);
static_assert(std::equality_comparable<Threshold>);
static_assert(std::constructible_from<VideoPipeline, const VideoFormat&, const PictureOptions&>);

static_assert(
    std::same_as<decltype(pixkiln::choose_device(some<const std::vector<PlatformInfo>&>())), DeviceChoice>);
static_assert(std::same_as<decltype(pixkiln::upload(some<const PixelView&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::upload(some<HostImage>())), Image>);
static_assert(std::same_as<decltype(pixkiln::wrap(some<const PixelView&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::explain(some<const Image&>())), std::string>);
static_assert(std::same_as<decltype(pixkiln::blend_layers(some<const std::vector<Image>&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::gaussian_blur(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::box_blur(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::seed_fill(some<const Image&>(), some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::filter_components(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::components(some<const Image&>())), std::vector<Component>>);
static_assert(std::same_as<decltype(pixkiln::label(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(some<ImageReader&>().decode()), HostImage>);
static_assert(std::same_as<decltype(pixkiln::read(some<const std::filesystem::path&>())), Image>);
static_assert(
    std::same_as<decltype(pixkiln::write(some<const Image&>(), some<const std::filesystem::path&>())), void>);
static_assert(
    std::same_as<decltype(pixkiln::upload(some<const FrameFormat&>(), some<std::span<const PlaneView>>())),
                 Frame>);
static_assert(std::same_as<decltype(pixkiln::adopt(some<cl_context>(), some<cl_command_queue>())), Context>);
static_assert(std::same_as<decltype(pixkiln::run(some<const std::filesystem::path&>(),
                                                 some<const std::vector<ImageFunction>&>(),
                                                 some<const std::filesystem::path&>())),
                           JobReport>);
static_assert(std::same_as<decltype(pixkiln::dilate(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::erode(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::open(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::close(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::close_safe(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::flip(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::turn(some<const Image&>())), Image>);
static_assert(
    std::same_as<decltype(pixkiln::expression(some<const std::string&>(), some<const std::vector<Image>&>())),
                 Image>);
static_assert(std::same_as<decltype(some<Kernels&>().launch(some<const std::string&>(), some<const Shape&>(),
                                                            some<const std::vector<KernelArgument>&>())),
                           Image>);
static_assert(std::same_as<decltype(pixkiln::flatten(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::horizontal_lines(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::vertical_lines(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::remove_lines(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::clean_page(some<const Image&>())), CleanPage>);
static_assert(std::same_as<decltype(pixkiln::blend(some<const std::vector<LayerFile>&>(),
                                                   some<const std::filesystem::path&>())),
                           JobReport>);
static_assert(std::same_as<decltype(pixkiln::unpack_rgb(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::scan(some<const std::vector<std::filesystem::path>&>(),
                                                  some<const std::filesystem::path&>())),
                           JobReport>);
static_assert(std::same_as<decltype(pixkiln::threshold(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::sauvola(some<const Image&>())), Image>);
static_assert(std::same_as<decltype(pixkiln::video(some<const std::filesystem::path&>(),
                                                   some<const std::filesystem::path&>())),
                           JobReport>);

TEST(ReleasedTypes, KeepTheirDefaults) {
  EXPECT_EQ(DeviceInfo{}.index, 0);
  EXPECT_EQ(DeviceInfo{}.type, DeviceType::cpu);
  EXPECT_EQ(DeviceInfo{}.memory_bytes, 0U);
  EXPECT_EQ(DeviceInfo{}.max_buffer_bytes, 0U);
  EXPECT_EQ(DeviceInfo{}.compute_units, 0);
  EXPECT_EQ(DeviceInfo{}.clock_mhz, 0);
  EXPECT_FALSE(DeviceInfo{}.doubles);
  EXPECT_FALSE(DeviceInfo{}.shares_memory);
  EXPECT_TRUE(DeviceInfo{}.usable);
  EXPECT_EQ(ContextOptions{}.schedule, Schedule::automatic);
  EXPECT_TRUE(ContextOptions{}.disk_cache);
  EXPECT_EQ(Statistics{}.launches, 0U);
  EXPECT_EQ(Statistics{}.programs_compiled, 0U);
  EXPECT_EQ(Statistics{}.programs_loaded, 0U);
  EXPECT_EQ(Statistics{}.program_seconds, 0);
  EXPECT_EQ(Statistics{}.buffers_created, 0U);
  EXPECT_EQ(Statistics{}.bytes_uploaded, 0U);
  EXPECT_EQ(Statistics{}.bytes_downloaded, 0U);
  EXPECT_EQ(Shape{}.width, 0);
  EXPECT_EQ(Shape{}.height, 0);
  EXPECT_EQ(Shape{}.channels, 1);
  EXPECT_EQ(Shape{}.type, Sample::u8);
  EXPECT_EQ(Point{}.x, 0);
  EXPECT_EQ(Point{}.y, 0);
  EXPECT_EQ(Rect{}.x, 0);
  EXPECT_EQ(Rect{}.y, 0);
  EXPECT_EQ(Rect{}.width, 0);
  EXPECT_EQ(Rect{}.height, 0);
  EXPECT_EQ(Resolution{}.x, 0);
  EXPECT_EQ(Resolution{}.y, 0);
  EXPECT_FALSE(ExplainOptions{}.source);
  EXPECT_EQ(MultiBandOptions{}.bands, 5);
  EXPECT_EQ(MultiBandOptions{}.weights, BlendWeights::f32);
  EXPECT_EQ(LayerBlendOptions{}.wrap, Wrap::none);
  EXPECT_TRUE(LayerBlendOptions{}.optimise_seams);
  EXPECT_FALSE(LayerBlendOptions{}.fine_seams);
  EXPECT_FALSE(LayerBlendOptions{}.match_exposure);
  EXPECT_EQ(GaussianOptions{}.sigma, 1);
  EXPECT_EQ(GaussianOptions{}.radius, 0);
  EXPECT_EQ(BoxOptions{}.width, 3);
  EXPECT_EQ(BoxOptions{}.height, 3);
  EXPECT_EQ(Parameter{}.kind, Parameter::Kind::integer);
  EXPECT_EQ(Parameter{}.minimum, 0);
  EXPECT_EQ(Parameter{}.maximum, 0);
  EXPECT_EQ(ComponentOptions{}.connectivity, Connectivity::eight);
  EXPECT_EQ(SizeFilter{}.min_area, 1);
  EXPECT_EQ(SizeFilter{}.max_area, static_cast<int>(max_pixels));
  EXPECT_EQ(SizeFilter{}.connectivity, Connectivity::eight);
  EXPECT_EQ(Component{}.area, 0);
  EXPECT_EQ(WriteOptions{}.compression, Compression::lzw);
  EXPECT_EQ(WriteOptions{}.quality, 92);
  EXPECT_EQ(ResizeOptions{}.width, 0);
  EXPECT_EQ(ResizeOptions{}.height, 0);
  EXPECT_EQ(ResizeOptions{}.filter, Filter::lanczos);
  EXPECT_EQ(Ratio{}.numerator, 0);
  EXPECT_EQ(Ratio{}.denominator, 0);
  EXPECT_EQ(FrameFormat{}.pixels, PixelFormat::yuv420p);
  EXPECT_EQ(FrameFormat{}.width, 0);
  EXPECT_EQ(FrameFormat{}.height, 0);
  EXPECT_EQ(FrameFormat{}.siting, ChromaSiting::left);
  EXPECT_EQ(FrameFormat{}.fields, FieldOrder::progressive);
  EXPECT_EQ(FrameFormat{}.matrix, ColourMatrix::unspecified);
  EXPECT_EQ(FrameFormat{}.range, ColourRange::unspecified);
  EXPECT_EQ(PlaneView{}.pitch, 0U);
  EXPECT_EQ(PlaneBuffer{}.pitch, 0U);
  EXPECT_EQ(Margins{}.top, 0);
  EXPECT_EQ(Margins{}.bottom, 0);
  EXPECT_EQ(Margins{}.left, 0);
  EXPECT_EQ(Margins{}.right, 0);
  EXPECT_EQ(FrameConversion{}.matrix, ColourMatrix::unspecified);
  EXPECT_EQ(FrameConversion{}.range, ColourRange::unspecified);
  EXPECT_FALSE(FrameConversion{}.dither);
  EXPECT_EQ(BufferLayout{}.offset, 0U);
  EXPECT_EQ(BufferLayout{}.stride, 0U);
  EXPECT_EQ(JobReport::Stage{}.seconds, 0);
  EXPECT_EQ(JobReport{}.items, 0);
  EXPECT_EQ(Limits{}.pixels, 2'000'000'000);
  EXPECT_EQ(Limits{}.pages, 100'000);
  EXPECT_EQ(Limits{}.canvas, 4'000'000'000);
  EXPECT_EQ(Brick{}.width, 3);
  EXPECT_EQ(Brick{}.height, 3);
  EXPECT_EQ(Brick{}.boundary, Boundary::asymmetric);
  EXPECT_EQ(FlipOptions{}.axis, FlipAxis::horizontal);
  EXPECT_EQ(TurnOptions{}.quarters, 1);
  EXPECT_EQ(RotateOptions{}.degrees, 0);
  EXPECT_EQ(RotateOptions{}.size, RotatedSize::keep);
  EXPECT_EQ(RotateOptions{}.background, 1);
  EXPECT_FALSE(LaunchOptions{}.zeroed);
  EXPECT_EQ(FlattenOptions{}.size, 18);
  EXPECT_EQ(FlattenOptions{}.white, 0.92);
  EXPECT_EQ(Skew{}.degrees, 0);
  EXPECT_EQ(Skew{}.confidence, 0);
  EXPECT_EQ(LineOptions{}.dpi, 0);
  EXPECT_EQ(PageOptions{}.threshold, Binarization::automatic);
  EXPECT_FALSE(PageOptions{}.remove_lines);
  EXPECT_FALSE(PageOptions{}.keep_grey);
  EXPECT_FALSE(PageFacts{}.resolution_assumed);
  EXPECT_EQ(ConvertOptions{}.to, Sample::u8);
  EXPECT_EQ(ConvertOptions{}.scale, 1);
  EXPECT_EQ(ConvertOptions{}.offset, 0);
  EXPECT_EQ(ConvertOptions{}.rounding, Rounding::even);
  EXPECT_EQ(UnpackOptions{}.channels, 3);
  EXPECT_EQ(ScannedPage{}.page, 1);
  EXPECT_FALSE(ScanOptions{}.skip_existing);
  EXPECT_EQ(Threshold{}.level, 127);
  EXPECT_EQ(Threshold{}.ink, Ink::dark);
  EXPECT_EQ(SauvolaOptions{}.radius, 49);
  EXPECT_EQ(SauvolaOptions{}.k, 0.34);
  EXPECT_EQ(VideoFormat{}.quarter_turns, 0);
  EXPECT_FALSE(VideoFormat{}.mirrored);
  EXPECT_FALSE(PictureOptions{}.detelecine);
  EXPECT_EQ(PictureOptions{}.deinterlace, Deinterlace::automatic);
  EXPECT_FALSE(PictureOptions{}.bob);
  EXPECT_EQ(VideoTags{}.matrix, ColourMatrix::unspecified);
  EXPECT_EQ(VideoTags{}.range, ColourRange::unspecified);
  EXPECT_FALSE(VideoOptions{}.auto_crop);
  EXPECT_FALSE(VideoOptions{}.allow_damage);
  EXPECT_EQ(VideoFormat{}.rate, (Ratio{25, 1}));
}

}  // namespace pixkiln::released
