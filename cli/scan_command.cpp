#include "commands.hpp"
#include "pixkiln/scan.hpp"

namespace pixkiln::cli {

void add_scan(CLI::App& app, Call& call) {
  CLI::App* command = add_command(app, call, "scan", "Turn scans into black and white pages for OCR");
  const auto options = std::make_shared<ScanOptions>();
  command->add_option("IN", call.words, "Images, or folders of them")->required();
  command
      ->add_option("-o,--output", call.output, "One file with all pages (.tif is Group 4), or a folder: out/")
      ->required();
  command->add_option("--threshold")
      ->description("How ink is found: otsu gives Tesseract's bits")
      ->type_name("TEXT")
      ->check(CLI::IsMember({"otsu"}, CLI::ignore_case));
  command->add_flag("--no-deskew")->description("Keep each page's tilt, as otsu always does");
  command->add_option("--dpi", options->dpi, "The resolution to record instead of the input's");
  command->callback([&call, options] {
    call.status = run_job(call.common, "pages", [&](const Context& context, const JobControl& control) {
      return scan(call.inputs(), call.output, *options, context, control);
    });
  });
}

}  // namespace pixkiln::cli
