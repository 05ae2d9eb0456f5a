// Every released struct, taken apart by a structured binding and put together again by position and by name.
// The test is that this compiles. A struct that gains a member keeps its binding as Metadata does.
#include <type_traits>

#include "pixkiln/interop.hpp"
#include "pixkiln/pixkiln.hpp"

namespace pixkiln::released {

template <typename... Released, typename... Found>
void have_types(const Found&... /*members*/) {
  static_assert((std::is_same_v<Released, Found> && ...));
}

template <typename Struct>
void use(const Struct& /*by_position*/, const Struct& /*by_name*/) {}

void take_apart(const DeviceInfo& whole) {
  const auto& [index, name, type, platform, vendor, version, driver, memory_bytes, max_buffer_bytes,
               compute_units, clock_mhz, doubles, shares_memory, usable] = whole;
  have_types<int, std::string, DeviceType, std::string, std::string, std::string, std::string, std::uint64_t,
             std::uint64_t, int, int, bool, bool, bool>(index, name, type, platform, vendor, version, driver,
                                                        memory_bytes, max_buffer_bytes, compute_units,
                                                        clock_mhz, doubles, shares_memory, usable);
  use(DeviceInfo{index, name, type, platform, vendor, version, driver, memory_bytes, max_buffer_bytes,
                 compute_units, clock_mhz, doubles, shares_memory, usable},
      DeviceInfo{.index = index,
                 .name = name,
                 .type = type,
                 .platform = platform,
                 .vendor = vendor,
                 .version = version,
                 .driver = driver,
                 .memory_bytes = memory_bytes,
                 .max_buffer_bytes = max_buffer_bytes,
                 .compute_units = compute_units,
                 .clock_mhz = clock_mhz,
                 .doubles = doubles,
                 .shares_memory = shares_memory,
                 .usable = usable});
}

void take_apart(const PlatformInfo& whole) {
  const auto& [name, vendor, version, profile, extensions, devices] = whole;
  have_types<std::string, std::string, std::string, std::string, std::vector<std::string>,
             std::vector<DeviceInfo>>(name, vendor, version, profile, extensions, devices);
  use(PlatformInfo{name, vendor, version, profile, extensions, devices},
      PlatformInfo{.name = name,
                   .vendor = vendor,
                   .version = version,
                   .profile = profile,
                   .extensions = extensions,
                   .devices = devices});
}

void take_apart(const DeviceChoice& whole) {
  const auto& [device, reason] = whole;
  have_types<DeviceInfo, std::string>(device, reason);
  use(DeviceChoice{device, reason}, DeviceChoice{.device = device, .reason = reason});
}

void take_apart(const Launch& whole) {
  const auto& [summary, source] = whole;
  have_types<std::string, std::function<std::string()>>(summary, source);
  use(Launch{summary, source}, Launch{.summary = summary, .source = source});
}

void take_apart(const ContextOptions& whole) {
  const auto& [device, schedule, disk_cache, on_launch] = whole;
  have_types<std::string, Schedule, bool, std::function<void(const Launch&)>>(device, schedule, disk_cache,
                                                                              on_launch);
  use(ContextOptions{device, schedule, disk_cache, on_launch},
      ContextOptions{
          .device = device, .schedule = schedule, .disk_cache = disk_cache, .on_launch = on_launch});
}

void take_apart(const Statistics& whole) {
  const auto& [launches, programs_compiled, programs_loaded, program_seconds, buffers_created, bytes_uploaded,
               bytes_downloaded] = whole;
  have_types<std::uint64_t, std::uint64_t, std::uint64_t, double, std::uint64_t, std::uint64_t,
             std::uint64_t>(launches, programs_compiled, programs_loaded, program_seconds, buffers_created,
                            bytes_uploaded, bytes_downloaded);
  use(Statistics{launches, programs_compiled, programs_loaded, program_seconds, buffers_created,
                 bytes_uploaded, bytes_downloaded},
      Statistics{.launches = launches,
                 .programs_compiled = programs_compiled,
                 .programs_loaded = programs_loaded,
                 .program_seconds = program_seconds,
                 .buffers_created = buffers_created,
                 .bytes_uploaded = bytes_uploaded,
                 .bytes_downloaded = bytes_downloaded});
}

void take_apart(const Shape& whole) {
  const auto& [width, height, channels, type] = whole;
  have_types<int, int, int, Sample>(width, height, channels, type);
  use(Shape{width, height, channels, type},
      Shape{.width = width, .height = height, .channels = channels, .type = type});
}

void take_apart(const Point& whole) {
  const auto& [x, y] = whole;
  have_types<int, int>(x, y);
  use(Point{x, y}, Point{.x = x, .y = y});
}

void take_apart(const Rect& whole) {
  const auto& [x, y, width, height] = whole;
  have_types<int, int, int, int>(x, y, width, height);
  use(Rect{x, y, width, height}, Rect{.x = x, .y = y, .width = width, .height = height});
}

void take_apart(const Resolution& whole) {
  const auto& [x, y] = whole;
  have_types<double, double>(x, y);
  use(Resolution{x, y}, Resolution{.x = x, .y = y});
}

void take_apart(const Metadata& whole) {
  const auto& [resolution, position, icc_profile] = whole;
  have_types<std::optional<Resolution>, std::optional<Point>,
             std::shared_ptr<const std::vector<std::uint8_t>>>(resolution, position, icc_profile);
  use(Metadata{resolution, position, icc_profile},
      Metadata{.resolution = resolution, .position = position, .icc_profile = icc_profile});
}

void take_apart(const PixelView& whole) {
  const auto& [shape, data, stride] = whole;
  have_types<Shape, const void*, std::size_t>(shape, data, stride);
  use(PixelView{shape, data, stride}, PixelView{.shape = shape, .data = data, .stride = stride});
}

void take_apart(const ExplainOptions& whole) {
  const auto& [source] = whole;
  have_types<bool>(source);
  use(ExplainOptions{source}, ExplainOptions{.source = source});
}

void take_apart(const Operand& whole) {
  const auto& [value] = whole;
  have_types<std::variant<double, Image>>(value);
}

void take_apart(const MultiBandOptions& whole) {
  const auto& [bands, weights] = whole;
  have_types<int, BlendWeights>(bands, weights);
  use(MultiBandOptions{bands, weights}, MultiBandOptions{.bands = bands, .weights = weights});
}

void take_apart(const Blended& whole) {
  const auto& [image, mask] = whole;
  have_types<Image, Image>(image, mask);
  use(Blended{image, mask}, Blended{.image = image, .mask = mask});
}

void take_apart(const LayerBlendOptions& whole) {
  const auto& [levels, wrap, canvas, type, optimise_seams, fine_seams, match_exposure] = whole;
  have_types<std::optional<int>, Wrap, std::optional<Rect>, std::optional<Sample>, bool, bool, bool>(
      levels, wrap, canvas, type, optimise_seams, fine_seams, match_exposure);
  use(LayerBlendOptions{levels, wrap, canvas, type, optimise_seams, fine_seams, match_exposure},
      LayerBlendOptions{.levels = levels,
                        .wrap = wrap,
                        .canvas = canvas,
                        .type = type,
                        .optimise_seams = optimise_seams,
                        .fine_seams = fine_seams,
                        .match_exposure = match_exposure});
}

void take_apart(const GaussianOptions& whole) {
  const auto& [sigma, radius] = whole;
  have_types<double, int>(sigma, radius);
  use(GaussianOptions{sigma, radius}, GaussianOptions{.sigma = sigma, .radius = radius});
}

void take_apart(const BoxOptions& whole) {
  const auto& [width, height] = whole;
  have_types<int, int>(width, height);
  use(BoxOptions{width, height}, BoxOptions{.width = width, .height = height});
}

void take_apart(const Parameter& whole) {
  const auto& [name, help, kind, default_value, minimum, maximum, choices] = whole;
  have_types<std::string, std::string, Parameter::Kind, std::string, double, double,
             std::vector<std::string>>(name, help, kind, default_value, minimum, maximum, choices);
  use(Parameter{name, help, kind, default_value, minimum, maximum, choices},
      Parameter{.name = name,
                .help = help,
                .kind = kind,
                .default_value = default_value,
                .minimum = minimum,
                .maximum = maximum,
                .choices = choices});
}

void take_apart(const Operation& whole) {
  const auto& [name, help, parameters, bind] = whole;
  have_types<std::string, std::string, std::vector<Parameter>, std::function<ImageFunction(const Settings&)>>(
      name, help, parameters, bind);
  use(Operation{name, help, parameters, bind},
      Operation{.name = name, .help = help, .parameters = parameters, .bind = bind});
}

void take_apart(const ComponentOptions& whole) {
  const auto& [connectivity] = whole;
  have_types<Connectivity>(connectivity);
  use(ComponentOptions{connectivity}, ComponentOptions{.connectivity = connectivity});
}

void take_apart(const SizeFilter& whole) {
  const auto& [min_area, max_area, connectivity] = whole;
  have_types<int, int, Connectivity>(min_area, max_area, connectivity);
  use(SizeFilter{min_area, max_area, connectivity},
      SizeFilter{.min_area = min_area, .max_area = max_area, .connectivity = connectivity});
}

void take_apart(const Component& whole) {
  const auto& [box, area] = whole;
  have_types<Rect, int>(box, area);
  use(Component{box, area}, Component{.box = box, .area = area});
}

void take_apart(const WriteOptions& whole) {
  const auto& [compression, quality] = whole;
  have_types<Compression, int>(compression, quality);
  use(WriteOptions{compression, quality}, WriteOptions{.compression = compression, .quality = quality});
}

void take_apart(const ResizeOptions& whole) {
  const auto& [width, height, filter] = whole;
  have_types<int, int, Filter>(width, height, filter);
  use(ResizeOptions{width, height, filter},
      ResizeOptions{.width = width, .height = height, .filter = filter});
}

void take_apart(const Ratio& whole) {
  const auto& [numerator, denominator] = whole;
  have_types<int, int>(numerator, denominator);
  use(Ratio{numerator, denominator}, Ratio{.numerator = numerator, .denominator = denominator});
}

void take_apart(const FrameFormat& whole) {
  const auto& [pixels, width, height, siting, fields, matrix, range, aspect] = whole;
  have_types<PixelFormat, int, int, ChromaSiting, FieldOrder, ColourMatrix, ColourRange, Ratio>(
      pixels, width, height, siting, fields, matrix, range, aspect);
  use(FrameFormat{pixels, width, height, siting, fields, matrix, range, aspect},
      FrameFormat{.pixels = pixels,
                  .width = width,
                  .height = height,
                  .siting = siting,
                  .fields = fields,
                  .matrix = matrix,
                  .range = range,
                  .aspect = aspect});
}

void take_apart(const PlaneView& whole) {
  const auto& [data, pitch] = whole;
  have_types<const void*, std::size_t>(data, pitch);
  use(PlaneView{data, pitch}, PlaneView{.data = data, .pitch = pitch});
}

void take_apart(const PlaneBuffer& whole) {
  const auto& [data, pitch] = whole;
  have_types<void*, std::size_t>(data, pitch);
  use(PlaneBuffer{data, pitch}, PlaneBuffer{.data = data, .pitch = pitch});
}

void take_apart(const Margins& whole) {
  const auto& [top, bottom, left, right] = whole;
  have_types<int, int, int, int>(top, bottom, left, right);
  use(Margins{top, bottom, left, right}, Margins{.top = top, .bottom = bottom, .left = left, .right = right});
}

void take_apart(const FrameConversion& whole) {
  const auto& [pixels, size, matrix, range, siting, dither] = whole;
  have_types<std::optional<PixelFormat>, ResizeOptions, ColourMatrix, ColourRange,
             std::optional<ChromaSiting>, bool>(pixels, size, matrix, range, siting, dither);
  use(FrameConversion{pixels, size, matrix, range, siting, dither}, FrameConversion{.pixels = pixels,
                                                                                    .size = size,
                                                                                    .matrix = matrix,
                                                                                    .range = range,
                                                                                    .siting = siting,
                                                                                    .dither = dither});
}

void take_apart(const BufferLayout& whole) {
  const auto& [offset, stride] = whole;
  have_types<std::size_t, std::size_t>(offset, stride);
  use(BufferLayout{offset, stride}, BufferLayout{.offset = offset, .stride = stride});
}

void take_apart(const JobControl& whole) {
  const auto& [progress, cancelled, notice] = whole;
  have_types<std::function<void(std::int64_t, std::int64_t)>, std::function<bool()>,
             std::function<void(const std::string&)>>(progress, cancelled, notice);
  use(JobControl{progress, cancelled, notice},
      JobControl{.progress = progress, .cancelled = cancelled, .notice = notice});
}

void take_apart(const JobReport::Stage& whole) {
  const auto& [name, seconds] = whole;
  have_types<std::string, double>(name, seconds);
  use(JobReport::Stage{name, seconds}, JobReport::Stage{.name = name, .seconds = seconds});
}

void take_apart(const JobReport& whole) {
  const auto& [items, stages, failures] = whole;
  have_types<std::int64_t, std::vector<JobReport::Stage>, std::vector<std::string>>(items, stages, failures);
  use(JobReport{items, stages, failures}, JobReport{.items = items, .stages = stages, .failures = failures});
}

void take_apart(const Limits& whole) {
  const auto& [pixels, pages, canvas] = whole;
  have_types<std::int64_t, std::int64_t, std::int64_t>(pixels, pages, canvas);
  use(Limits{pixels, pages, canvas}, Limits{.pixels = pixels, .pages = pages, .canvas = canvas});
}

void take_apart(const Brick& whole) {
  const auto& [width, height, boundary] = whole;
  have_types<int, int, Boundary>(width, height, boundary);
  use(Brick{width, height, boundary}, Brick{.width = width, .height = height, .boundary = boundary});
}

void take_apart(const FlipOptions& whole) {
  const auto& [axis] = whole;
  have_types<FlipAxis>(axis);
  use(FlipOptions{axis}, FlipOptions{.axis = axis});
}

void take_apart(const TurnOptions& whole) {
  const auto& [quarters] = whole;
  have_types<int>(quarters);
  use(TurnOptions{quarters}, TurnOptions{.quarters = quarters});
}

void take_apart(const RotateOptions& whole) {
  const auto& [degrees, size, background] = whole;
  have_types<double, RotatedSize, double>(degrees, size, background);
  use(RotateOptions{degrees, size, background},
      RotateOptions{.degrees = degrees, .size = size, .background = background});
}

void take_apart(const ExpressionOptions& whole) {
  const auto& [to, scalars] = whole;
  have_types<std::optional<Sample>, std::map<std::string, double>>(to, scalars);
  use(ExpressionOptions{to, scalars}, ExpressionOptions{.to = to, .scalars = scalars});
}

void take_apart(const LaunchOptions& whole) {
  const auto& [items, group, zeroed] = whole;
  have_types<std::optional<std::array<int, 2>>, std::optional<std::array<int, 2>>, bool>(items, group,
                                                                                         zeroed);
  use(LaunchOptions{items, group, zeroed}, LaunchOptions{.items = items, .group = group, .zeroed = zeroed});
}

void take_apart(const FlattenOptions& whole) {
  const auto& [size, white] = whole;
  have_types<int, double>(size, white);
  use(FlattenOptions{size, white}, FlattenOptions{.size = size, .white = white});
}

void take_apart(const Skew& whole) {
  const auto& [degrees, confidence] = whole;
  have_types<std::optional<double>, double>(degrees, confidence);
  use(Skew{degrees, confidence}, Skew{.degrees = degrees, .confidence = confidence});
}

void take_apart(const LineOptions& whole) {
  const auto& [dpi] = whole;
  have_types<int>(dpi);
  use(LineOptions{dpi}, LineOptions{.dpi = dpi});
}

void take_apart(const PageOptions& whole) {
  const auto& [threshold, deskew, remove_lines, keep_grey, dpi] = whole;
  have_types<Binarization, std::optional<bool>, bool, bool, std::optional<double>>(
      threshold, deskew, remove_lines, keep_grey, dpi);
  use(PageOptions{threshold, deskew, remove_lines, keep_grey, dpi}, PageOptions{.threshold = threshold,
                                                                                .deskew = deskew,
                                                                                .remove_lines = remove_lines,
                                                                                .keep_grey = keep_grey,
                                                                                .dpi = dpi});
}

void take_apart(const PageFacts& whole) {
  const auto& [resolution, resolution_assumed, skew] = whole;
  have_types<std::optional<Resolution>, bool, std::optional<Skew>>(resolution, resolution_assumed, skew);
  use(PageFacts{resolution, resolution_assumed, skew},
      PageFacts{.resolution = resolution, .resolution_assumed = resolution_assumed, .skew = skew});
}

void take_apart(const CleanPage& whole) {
  const auto& [image, facts] = whole;
  have_types<Image, PageFacts>(image, facts);
  use(CleanPage{image, facts}, CleanPage{.image = image, .facts = facts});
}

void take_apart(const LayerFile& whole) {
  const auto& [path, position] = whole;
  have_types<std::filesystem::path, std::optional<Point>>(path, position);
  use(LayerFile{path, position}, LayerFile{.path = path, .position = position});
}

void take_apart(const BlendOptions& whole) {
  const auto& [layers, file, seams, save_masks, load_masks] = whole;
  have_types<LayerBlendOptions, WriteOptions, std::filesystem::path, std::string, std::string>(
      layers, file, seams, save_masks, load_masks);
  use(BlendOptions{layers, file, seams, save_masks, load_masks}, BlendOptions{.layers = layers,
                                                                              .file = file,
                                                                              .seams = seams,
                                                                              .save_masks = save_masks,
                                                                              .load_masks = load_masks});
}

void take_apart(const ConvertOptions& whole) {
  const auto& [to, scale, offset, rounding] = whole;
  have_types<Sample, double, double, Rounding>(to, scale, offset, rounding);
  use(ConvertOptions{to, scale, offset, rounding},
      ConvertOptions{.to = to, .scale = scale, .offset = offset, .rounding = rounding});
}

void take_apart(const UnpackOptions& whole) {
  const auto& [channels] = whole;
  have_types<int>(channels);
  use(UnpackOptions{channels}, UnpackOptions{.channels = channels});
}

void take_apart(const ScannedPage& whole) {
  const auto& [file, page, facts, error] = whole;
  have_types<std::filesystem::path, int, PageFacts, std::string>(file, page, facts, error);
  use(ScannedPage{file, page, facts, error},
      ScannedPage{.file = file, .page = page, .facts = facts, .error = error});
}

void take_apart(const ScanOptions& whole) {
  const auto& [page, skip_existing, on_page] = whole;
  have_types<PageOptions, bool, std::function<void(const ScannedPage&)>>(page, skip_existing, on_page);
  use(ScanOptions{page, skip_existing, on_page},
      ScanOptions{.page = page, .skip_existing = skip_existing, .on_page = on_page});
}

void take_apart(const Threshold& whole) {
  const auto& [level, ink] = whole;
  have_types<int, Ink>(level, ink);
  use(Threshold{level, ink}, Threshold{.level = level, .ink = ink});
}

void take_apart(const SauvolaOptions& whole) {
  const auto& [radius, k] = whole;
  have_types<int, double>(radius, k);
  use(SauvolaOptions{radius, k}, SauvolaOptions{.radius = radius, .k = k});
}

void take_apart(const VideoFormat& whole) {
  const auto& [frame, rate, quarter_turns, mirrored] = whole;
  have_types<FrameFormat, Ratio, int, bool>(frame, rate, quarter_turns, mirrored);
  use(VideoFormat{frame, rate, quarter_turns, mirrored},
      VideoFormat{.frame = frame, .rate = rate, .quarter_turns = quarter_turns, .mirrored = mirrored});
}

void take_apart(const PictureOptions& whole) {
  const auto& [detelecine, deinterlace, bob, crop, output] = whole;
  have_types<bool, Deinterlace, bool, Margins, FrameConversion>(detelecine, deinterlace, bob, crop, output);
  use(PictureOptions{detelecine, deinterlace, bob, crop, output},
      PictureOptions{
          .detelecine = detelecine, .deinterlace = deinterlace, .bob = bob, .crop = crop, .output = output});
}

void take_apart(const TimedFrame& whole) {
  const auto& [frame, time, duration] = whole;
  have_types<Frame, double, double>(frame, time, duration);
  use(TimedFrame{frame, time, duration}, TimedFrame{.frame = frame, .time = time, .duration = duration});
}

void take_apart(const VideoTags& whole) {
  const auto& [matrix, range, siting, fields, aspect, quarter_turns] = whole;
  have_types<ColourMatrix, ColourRange, std::optional<ChromaSiting>, std::optional<FieldOrder>,
             std::optional<Ratio>, std::optional<int>>(matrix, range, siting, fields, aspect, quarter_turns);
  use(VideoTags{matrix, range, siting, fields, aspect, quarter_turns},
      VideoTags{.matrix = matrix,
                .range = range,
                .siting = siting,
                .fields = fields,
                .aspect = aspect,
                .quarter_turns = quarter_turns});
}

void take_apart(const VideoOptions& whole) {
  const auto& [raw, tags, picture, auto_crop, codec, codec_options, allow_damage] = whole;
  have_types<std::optional<VideoFormat>, VideoTags, PictureOptions, bool, std::string,
             std::map<std::string, std::string>, bool>(raw, tags, picture, auto_crop, codec, codec_options,
                                                       allow_damage);
  use(VideoOptions{raw, tags, picture, auto_crop, codec, codec_options, allow_damage},
      VideoOptions{.raw = raw,
                   .tags = tags,
                   .picture = picture,
                   .auto_crop = auto_crop,
                   .codec = codec,
                   .codec_options = codec_options,
                   .allow_damage = allow_damage});
}

}  // namespace pixkiln::released
