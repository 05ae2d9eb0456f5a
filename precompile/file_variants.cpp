#include "ops/jpeg/batch.hpp"
#include "tensors/batch_picture.hpp"
#include "variants.hpp"

namespace pixkiln::precompile {
namespace {

// libjpeg-turbo is faster on a CPU. These are for `selftest` and the fuzzer.
void call_jpeg(const Context& context) {
  for (const auto& [across, down] : {std::pair{1, 1}, {2, 1}, {1, 2}, {2, 2}, {4, 1}}) {
    const CodedJpeg file{.shape = {side, side, 3},
                         .luma_across = across,
                         .luma_down = down,
                         .interval_ends = {0},
                         .interval_mcus = side};
    const std::array files{&file};
    jpeg::Batch batch(context.runtime(), files);
    batch.find_runs();
    batch.reconstruct();
    batch.pixels(0).evaluate();
  }
}

void call_tensors(const Context& context) {
  for (const Element element : {Element::f16, Element::f32}) {
    const tensors::PictureMaker maker({.width = side, .height = side, .type = element}, context);
    for (const Sample type : {Sample::u8, Sample::u16})
      maker.make(any_image({side, side, 3, type}, context), "", context.runtime()->allocate(maker.bytes()),
                 0);
  }
}

}  // namespace

void call_files(const Context& context) {
  call_jpeg(context);
  call_tensors(context);
}

}  // namespace pixkiln::precompile
