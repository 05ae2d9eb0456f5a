#include "ops/page/blocks.hpp"
#include "variants.hpp"

namespace pixkiln::precompile {
namespace {

void call_cleaning(const Context& context) {
  for (const int channels : {1, 3}) {
    const Image page = any_image({side, side, channels}, context);
    evaluate({clean_page(page).image, flatten(page)});
  }
}

void call_page_layers(const Context& context) {
  const Image bits = any_image({side, side, 1, Sample::bit}, context);
  for (const int channels : {1, 3})
    page::survey_blocks(any_image({side, side, channels}, context), bits, bits, bits);
  page::pick_blocks(bits, any_image({side, side}, context), 0, {0, 0, side, side}).evaluate();
}

}  // namespace

void call_pages(const Context& context) {
  call_cleaning(context);
  call_page_layers(context);
}

void call_hot_pages(const Context& context) {
  call_cleaning(context);
}

}  // namespace pixkiln::precompile
