// Reads pages with Tesseract, whose text-only PDF is the invisible layer.
#include <allheaders.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tesseract/baseapi.h>
#include <tesseract/ocrclass.h>
#include <tesseract/renderer.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>

#include "io/ocr_module.hpp"

namespace pixkiln::ocr {
namespace {

namespace fs = std::filesystem;
using Engine = std::unique_ptr<tesseract::TessBaseAPI>;

// Tesseract keeps coordinates in 16 bits.
constexpr int longest_side = 32767;

// Null if none of the languages can be loaded.
Engine start_engine(const std::string& languages) {
  // Tesseract's settings and its list of them are the whole process's.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  auto engine = std::make_unique<tesseract::TessBaseAPI>();
  static std::once_flag silenced;
  std::call_once(silenced, [&] {
    engine->SetVariable("debug_file", "/dev/null");
    setMsgSeverity(L_SEVERITY_NONE);
  });
  if (engine->Init(nullptr, languages.c_str()) != 0) return nullptr;
  engine->SetPageSegMode(tesseract::PSM_AUTO);
  return engine;
}

// Tesseract may be built with OpenMP, whose threads spin and would take the cores of the other pages.
class WithoutOpenMp {
 public:
  WithoutOpenMp() {
    if (get_ == nullptr || set_ == nullptr) return;
    levels_ = get_();
    set_(0);
  }
  WithoutOpenMp(const WithoutOpenMp&) = delete;
  WithoutOpenMp& operator=(const WithoutOpenMp&) = delete;
  ~WithoutOpenMp() {
    if (levels_ > 0) set_(levels_);
  }

 private:
  int (*get_)() = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_max_active_levels"));
  void (*set_)(int) = reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "omp_set_max_active_levels"));
  int levels_ = 0;
};

// Tesseract writes a PDF only to a file of a name that it completes itself.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::error_code error;
    path_ = fs::temp_directory_path(error) / "pixkiln-XXXXXX";
    if (!error && mkdtemp(path_.data()) != nullptr) return;
    throw io::BadFile(fmt::format("cannot make a temporary folder for OCR: {}; TMPDIR chooses its place",
                                  error ? error.message() : std::strerror(errno)));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void show_page(tesseract::TessBaseAPI& engine, const PixelView& page) {
  const auto [width, height, channels, type] = page.shape;
  if (type != Sample::bit) return engine.SetImage(page.row(0), width, height, channels, page.stride);
  Pix* bits = pixCreate(width, height, 1);
  if (bits == nullptr) throw std::bad_alloc();
  const std::size_t words = pixGetWpl(bits);
  for (int y = 0; y < height; ++y) std::copy_n(page.row<l_uint32>(y), words, pixGetData(bits) + y * words);
  engine.SetImage(bits);
  pixDestroy(&bits);
}

std::string text_only_pdf(tesseract::TessBaseAPI& engine) {
  const ScratchFolder folder;
  const std::string stem = folder.path() + "/text";
  {
    tesseract::TessPDFRenderer renderer(stem.c_str(), engine.GetDatapath(), true);
    if (!renderer.BeginDocument("") || !renderer.AddImage(&engine) || !renderer.EndDocument())
      throw io::BadFile(fmt::format("Tesseract cannot write the page's text into {}", folder.path()));
  }
  std::ifstream file(stem + ".pdf", std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

class Reader : public io::TextReader {
 public:
  explicit Reader(std::string languages) : languages_(std::move(languages)) {}

  std::string read(const PixelView& page, int dpi, std::function<bool()> cancelled) override {
    if (std::max(page.shape.width, page.shape.height) > longest_side)
      throw io::BadFile(fmt::format("OCR takes pages of up to {} pixels a side", longest_side));
    Engine engine = borrow();
    const WithoutOpenMp on_one_core;
    show_page(*engine, page);
    engine->SetSourceResolution(dpi);
    tesseract::ETEXT_DESC monitor;
    monitor.cancel_this = &cancelled;
    if (cancelled)
      monitor.cancel = [](void* ask, int) { return (*static_cast<std::function<bool()>*>(ask))(); };
    if (engine->Recognize(&monitor) != 0) throw io::BadFile("Tesseract failed to read the page");
    std::string text = text_only_pdf(*engine);
    engine->Clear();
    // What it learnt here would make a page's words depend on which core read it.
    engine->ClearAdaptiveClassifier();
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(engine));
    return text;
  }

 private:
  Engine borrow() {
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      Engine engine = std::move(idle_.back());
      idle_.pop_back();
      return engine;
    }
    Engine engine = start_engine(languages_);
    if (!engine) throw io::BadFile("Tesseract cannot load its data for " + languages_);
    return engine;
  }

  std::string languages_;
  std::mutex mutex_;
  std::vector<Engine> idle_;
};

// Tesseract goes on without a word if it finds only some of them.
std::vector<std::string> missing_languages(const std::vector<std::string>& languages) {
  std::vector<std::string> loaded;
  if (const Engine engine = start_engine(fmt::format("{}", fmt::join(languages, "+"))))
    engine->GetLoadedLanguagesAsVector(&loaded);
  std::vector<std::string> missing = languages;
  std::erase_if(missing, [&](const std::string& name) { return std::ranges::count(loaded, name) > 0; });
  return missing;
}

std::unique_ptr<io::TextReader> start(const std::string& languages) {
  return std::make_unique<Reader>(languages);
}

}  // namespace

PIXKILN_MODULE_ENTRY const io::OcrModule PIXKILN_OCR_MODULE{missing_languages, start};

}  // namespace pixkiln::ocr
