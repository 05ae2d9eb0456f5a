// What `scan` does, as a user of Leptonica would: leptonica_scan PAGE... writes each in the current folder.
#include <leptonica/allheaders.h>

#include <filesystem>
#include <string_view>

int main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "--version")
    return std::puts(getLeptonicaVersion()) < 0 ? 1 : 0;
  for (int i = 1; i < argc; ++i) {
    Pix* stored = pixRead(argv[i]);
    Pix* page = pixGetDepth(stored) == 8 ? pixClone(stored) : pixConvertTo8(stored, 0);
    Pix* flat = pixBackgroundNormSimple(page, nullptr, nullptr);
    Pix* straight = pixDeskew(flat, 0);
    Pix* bits = nullptr;
    pixSauvolaBinarize(straight, 25, 0.34F, 1, nullptr, nullptr, nullptr, &bits);
    if (pixWrite(std::filesystem::path(argv[i]).filename().concat(".g4").c_str(), bits, IFF_TIFF_G4) != 0)
      return 1;
    for (Pix* each : {stored, page, flat, straight, bits}) pixDestroy(&each);
  }
}
