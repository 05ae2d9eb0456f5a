// The floor of a job that reads with libtiff: libtiff_decode PAGE... decodes the files on all cores, each
// strip into the same memory, and does nothing else.
#include <oneapi/tbb/parallel_for.h>
#include <tiffio.h>

#include <atomic>
#include <string_view>
#include <vector>

int main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "--version") return std::puts(TIFFGetVersion()) < 0 ? 1 : 0;
  std::atomic<int> status = 0;
  tbb::parallel_for(
      1, argc,
      [&](int i) {
        TIFF* tiff = TIFFOpen(argv[i], "r");
        if (tiff == nullptr) return status.store(1);
        std::vector<char> pixels(TIFFStripSize(tiff));
        for (std::uint32_t strip = 0; strip < TIFFNumberOfStrips(tiff); ++strip) {
          if (TIFFReadEncodedStrip(tiff, strip, pixels.data(), -1) < 0) status = 1;
        }
        TIFFClose(tiff);
      },
      tbb::simple_partitioner());
  return status;
}
