// The command line's grammar. The work is the library's.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "base/text.hpp"
#include "listings.hpp"
#include "pixkiln/error.hpp"
#include "video_flags.hpp"

namespace pixkiln::cli {
namespace {

// All that any subcommand takes; one runs at a time.
struct Call {
  CommonFlags common;
  bool json = false;
  std::string input;
  std::vector<std::string> words;
  std::string output;
  ScanOptions scan;
  VideoFlags video;
  LayerBlendOptions layers;
  std::string compression = "lzw";
  int status = 0;

  [[nodiscard]] std::vector<std::filesystem::path> inputs() const { return {words.begin(), words.end()}; }
};

CLI::App* add_command(CLI::App& app, Call& call, const std::string& name, const std::string& help) {
  CLI::App* command = app.add_subcommand(name, help);
  const std::string group = "Common options";
  command
      ->add_option("--device", call.common.device,
                   "gpu, cpu, part of a name, or an index; also PIXKILN_DEVICE")
      ->group(group);
  command
      ->add_flag("--verbose", call.common.verbose,
                 "Show the device, why it was chosen, the launches, and the time per stage")
      ->group(group);
  command->add_flag("--quiet", call.common.quiet, "Show errors only")->group(group);
  command->add_flag("--no-cache", call.common.no_cache, "Neither read nor write compiled kernels on disk")
      ->group(group);
  return command;
}

void add_listings(CLI::App& app, Call& call) {
  CLI::App* devices =
      add_command(app, call, "devices", "List OpenCL platforms and devices, and mark the default");
  devices->callback([&] { list_devices(call.common, call.json); });

  CLI::App* ops = add_command(app, call, "ops", "List the operations that `run` takes");
  ops->add_option("NAME", call.input, "Only this one");
  ops->callback([&] { list_operations(call.input, call.json); });

  CLI::App* bench = add_command(app, call, "bench", "Check and time the standard workloads on a device");
  bench->add_option("CASE", call.words, "Only these");
  bench->callback([&] { run_benchmarks(call.common, call.words, call.json); });

  for (CLI::App* command : {devices, ops, bench}) command->add_flag("--json", call.json, "Print JSON");
}

void add_run(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "run", "Apply operations to an image, or convert it");
  command->add_option("IN", call.input, "TIFF, PNG, JPEG or PNM")->required();
  command->add_option("OP", call.words, "NAME or NAME:key=value,...; see `pixkiln ops`");
  command->add_option("-o,--output", call.output, ".tif, .png, .jpg, .pbm, .pgm or .ppm")->required();
  command->add_flag("--show-source", call.common.show_source,
                    "Print the OpenCL source of each launch to standard error");
  command->callback([&] {
    std::vector<ImageFunction> steps(call.words.size());
    std::transform(call.words.begin(), call.words.end(), steps.begin(), parse_operation);
    call.status = run_job(call.common, "pages", [&](const Context& context, const JobControl& control) {
      return run(call.input, steps, call.output, context, control);
    });
  });
}

void add_scan(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "scan", "Turn scans into black and white pages for OCR");
  command->add_option("IN", call.words, "Images, or folders of them")->required();
  command
      ->add_option("-o,--output", call.output, "One file with all pages (.tif is Group 4), or a folder: out/")
      ->required();
  command->add_option("--threshold")
      ->description("How ink is found: otsu gives Tesseract's bits")
      ->type_name("TEXT")
      ->check(CLI::IsMember({"otsu"}, CLI::ignore_case));
  command->add_flag("--no-deskew")->description("Keep each page's tilt, as otsu always does");
  command->add_option("--dpi", call.scan.dpi, "The resolution to record instead of the input's");
  command->callback([&] {
    call.status = run_job(call.common, "pages", [&](const Context& context, const JobControl& control) {
      return scan(call.inputs(), call.output, call.scan, context, control);
    });
  });
}

void add_video(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "video", "Crop, scale and convert video frames");
  VideoFlags& flags = call.video;
  command->add_option("IN", call.input, "Y4M or raw frames; - is standard input")->required();
  command->add_option("-o,--output", call.output, ".y4m or raw .yuv; - is Y4M on standard output")
      ->required();
  command->add_option("--raw", flags.raw, "The input is bare nv12 or yuv420p frames")
      ->type_name("FORMAT:WxH[@RATE]");
  command->add_option("--crop", flags.crop, "Taken off before scaling")->type_name("TOP:BOTTOM:LEFT:RIGHT");
  CLI::Option* size = command->add_option("--size", flags.size, "The new size")->type_name("WxH");
  command->add_option("--width", flags.width, "The new width; alone, the height follows")
      ->check(CLI::Range(1, max_side))
      ->excludes(size);
  command->add_option("--height", flags.height, "The new height; alone, the width follows")
      ->check(CLI::Range(1, max_side))
      ->excludes(size);
  command->add_option("--filter", flags.filter, "point, bilinear, bicubic, lanczos, spline36 or gaussian")
      ->capture_default_str();
  command->add_option("--format", flags.format, "Of the output: yuv420p, or nv12 for .yuv")
      ->capture_default_str();
  command->callback([&] {
    const VideoOptions options = call.video.parse();
    call.status = run_job(call.common, "frames", [&](const Context& context, const JobControl& control) {
      return video(call.input, call.output, options, context, control);
    });
  });
}

void add_blend(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "blend", "Blend the layers of a panorama");
  command->add_option("IN", call.words, "Positioned TIFF layers with alpha, such as nona's")->required();
  command->add_option("-o,--output", call.output, ".tif, .png or .jpg")->required();
  command->add_option("-l,--levels", call.layers.levels,
                      "Pyramid levels, 1 to 12; by default they follow the overlap");
  command
      ->add_option("--compression", call.compression,
                   "none, lzw, deflate or packbits; for JPEG a quality up to 100")
      ->capture_default_str();
  command->callback([&] {
    BlendOptions options{.layers = call.layers};
    if (const auto quality = parse_number<int>(call.compression)) {
      options.file.quality = *quality;
    } else {
      options.file.compression = parse_compression(call.compression);
    }
    call.status = run_job(call.common, "layers", [&](const Context& context, const JobControl& control) {
      return blend(call.inputs(), call.output, options, context, control);
    });
  });
}

int run_command(int argc, char** argv) {
  CLI::App app("Image and video work on any OpenCL device.", "pixkiln");
  app.set_version_flag("--version", "pixkiln " PIXKILN_VERSION);
  app.require_subcommand(1);
  Call call;
  for (const auto add : {add_scan, add_video, add_blend, add_run, add_listings}) add(app, call);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0 || !app.get_subcommands().empty())
      return app.exit(error) == 0 ? 0 : exit_wrong_call;
    if (argc > 1) fmt::print(stderr, "pixkiln: '{}' is not a subcommand\n", argv[1]);
    fmt::print(stderr, "{}", app.help());
    return exit_wrong_call;
  }
  if (std::fflush(stdout) != 0) throw FileError("cannot write to standard output");
  return call.status;
}

int fail(const char* message, int status) {
  std::fprintf(stderr, "pixkiln: %s\n", message);
  return status;
}

}  // namespace
}  // namespace pixkiln::cli

int main(int argc, char** argv) try {
  return pixkiln::cli::run_command(argc, argv);
} catch (const pixkiln::ArgumentError& error) {
  return pixkiln::cli::fail(error.what(), pixkiln::cli::exit_wrong_call);
} catch (const std::bad_alloc&) {
  return pixkiln::cli::fail("out of memory", pixkiln::cli::exit_failed);
} catch (const std::exception& error) {
  return pixkiln::cli::fail(error.what(), pixkiln::cli::exit_failed);
}
