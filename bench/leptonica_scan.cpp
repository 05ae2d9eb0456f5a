// What `scan` does, as a user of Leptonica would: leptonica_scan PAGE... writes PAGE.g4 for each.
#include <leptonica/allheaders.h>

#include <string>

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    Pix* page = pixRead(argv[i]);
    Pix* flat = pixBackgroundNormSimple(page, nullptr, nullptr);
    Pix* straight = pixDeskew(flat, 0);
    Pix* bits = nullptr;
    pixSauvolaBinarize(straight, 25, 0.34F, 1, nullptr, nullptr, nullptr, &bits);
    if (pixWrite((std::string(argv[i]) + ".g4").c_str(), bits, IFF_TIFF_G4) != 0) return 1;
    for (Pix* each : {page, flat, straight, bits}) pixDestroy(&each);
  }
}
