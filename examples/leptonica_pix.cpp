// From a colour PIX to a 1-bit PIX in one launch. Both keep Leptonica's own layout.
#include <leptonica/allheaders.h>

#include <iostream>
#include <memory>
#include <pixkiln/pixkiln.hpp>

namespace pk = pixkiln;

namespace {

auto own(Pix* pix) {
  const auto destroy = [](Pix* owned) { pixDestroy(&owned); };
  return std::unique_ptr<Pix, decltype(destroy)>(pix, destroy);
}

std::size_t stride_of(Pix* pix) {
  return sizeof(l_uint32) * pixGetWpl(pix);
}

}  // namespace

int main() try {
  const auto colour = own(pixMakeGamutRGB(3));
  const int width = pixGetWidth(colour.get());
  const int height = pixGetHeight(colour.get());

  const pk::Image words =
      pk::wrap({{width, height, 1, pk::Sample::i32}, pixGetData(colour.get()), stride_of(colour.get())});
  const pk::Image ink = pk::threshold(pk::grey(pk::unpack_rgb(words)), {.level = 127});
  std::cout << pk::explain(ink);

  const auto result = own(pixCreate(width, height, 1));
  pk::download(ink, pixGetData(result.get()), stride_of(result.get()));

  const auto grey = own(pixConvertRGBToLuminance(colour.get()));
  const auto expected = own(pixThresholdToBinary(grey.get(), 128));
  l_int32 same = 0;
  pixEqual(result.get(), expected.get(), &same);
  std::cout << (same != 0 ? "the same bits as Leptonica\n" : "not the same bits as Leptonica\n");
  return same != 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
