#include <fmt/format.h>
#include <lcms2.h>

#include <algorithm>
#include <array>

#include "base/profiles_module.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln {
namespace {

template <typename Pointer>
using Owned = std::unique_ptr<std::remove_pointer_t<Pointer>, void (*)(Pointer)>;

// A context of its own keeps the library's messages apart from those of other threads, and other users.
class Session {
 public:
  Session() : context_(cmsCreateContext(nullptr, this), cmsDeleteContext) {
    if (!context_) throw std::bad_alloc();
    cmsSetLogErrorHandlerTHR(get(), [](cmsContext context, cmsUInt32Number /*code*/, const char* text) {
      auto& message = static_cast<Session*>(cmsGetContextUserData(context))->message_;
      if (message[0] == 0) std::snprintf(message.data(), message.size(), "%s", text);
    });
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() = default;

  [[nodiscard]] cmsContext get() const { return context_.get(); }

  template <typename Pointer>
  Owned<Pointer> own(Pointer made, void (*release)(Pointer)) const {
    if (made == nullptr) {
      throw ArgumentError(fmt::format("the ICC profile cannot be used: {}",
                                      message_[0] != 0 ? message_.data() : "it is damaged"));
    }
    return {made, release};
  }
  [[nodiscard]] Owned<cmsHPROFILE> own_profile(cmsHPROFILE made) const {
    return own<cmsHPROFILE>(made, [](cmsHPROFILE profile) { cmsCloseProfile(profile); });
  }

 private:
  std::array<char, 256> message_{};
  Owned<cmsContext> context_;
};

struct KnownSpace {
  std::string_view name;
  const char* description;
  cmsCIExyYTRIPLE primaries;
  /// 0 for the curve of sRGB.
  double gamma;
};

constexpr cmsCIExyY d65{0.3127, 0.3290, 1};
constexpr std::array<KnownSpace, 3> known_spaces{{
    {"srgb", "sRGB", {{0.64, 0.33, 1}, {0.30, 0.60, 1}, {0.15, 0.06, 1}}, 0},
    {"display-p3", "Display P3", {{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}}, 0},
    {"adobe-rgb",
     "Compatible with Adobe RGB (1998)",
     {{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}},
     563.0 / 256},
}};

std::vector<std::uint8_t> saved(cmsHPROFILE profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  std::vector<std::uint8_t> bytes(size);
  if (size == 0 || cmsSaveProfileToMem(profile, bytes.data(), &size) == 0) throw std::bad_alloc();
  // With today's date in it, no two runs would write the same file. This is 1 January 2000.
  constexpr std::ptrdiff_t date_at = 24;
  constexpr std::array<std::uint8_t, 12> date{0x07, 0xd0, 0, 1, 0, 1};
  std::ranges::copy(date, bytes.begin() + date_at);
  return bytes;
}

std::vector<std::uint8_t> known(std::string_view name, bool grey) {
  const KnownSpace& space =
      known_spaces.at(std::ranges::find(known_spaces, name, &KnownSpace::name) - known_spaces.begin());
  const Session session;
  constexpr int srgb_curve_type = 4;
  constexpr std::array srgb_curve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const auto curve = session.own(
      space.gamma > 0 ? cmsBuildGamma(session.get(), space.gamma)
                      : cmsBuildParametricToneCurve(session.get(), srgb_curve_type, srgb_curve.data()),
      cmsFreeToneCurve);
  const std::array curves{curve.get(), curve.get(), curve.get()};
  const auto profile = session.own_profile(
      grey ? cmsCreateGrayProfileTHR(session.get(), cmsD50_xyY(), curve.get())
           : cmsCreateRGBProfileTHR(session.get(), &d65, &space.primaries, curves.data()));
  const auto description = session.own(cmsMLUalloc(session.get(), 1), cmsMLUfree);
  cmsMLUsetASCII(description.get(), "en", "US", space.description);
  cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, description.get());
  return saved(profile.get());
}

cmsUInt32Number format_of(const ColourLayout& layout) {
  const cmsUInt32Number space = layout.colours == 1 ? PT_GRAY : layout.colours == 3 ? PT_RGB : PT_CMYK;
  const cmsUInt32Number bytes = layout.type == Sample::u8 ? 1 : layout.type == Sample::u16 ? 2 : 4;
  return FLOAT_SH(layout.type == Sample::f32 ? 1U : 0U) | COLORSPACE_SH(space) |
         EXTRA_SH(layout.alpha ? 1U : 0U) | CHANNELS_SH(static_cast<cmsUInt32Number>(layout.colours)) |
         BYTES_SH(bytes);
}

class LittleTransform : public ColourTransform {
 public:
  LittleTransform(Bytes from, const ColourLayout& given, Bytes to, const ColourLayout& wanted, Intent intent)
      : transform_(session_.own(
            cmsCreateTransformTHR(session_.get(), opened(from).get(), format_of(given), opened(to).get(),
                                  format_of(wanted), static_cast<cmsUInt32Number>(intent), flags_for(given)),
            cmsDeleteTransform)) {}

  void apply(const void* from, void* to, int pixels) const override {
    cmsDoTransform(transform_.get(), from, to, pixels);
  }

 private:
  [[nodiscard]] Owned<cmsHPROFILE> opened(Bytes profile) const {
    return session_.own_profile(cmsOpenProfileFromMemTHR(session_.get(), profile.data(), profile.size()));
  }

  // The table of 33 steps that would stand in for grey and for 16-bit RGB is far off in the shadows.
  static cmsUInt32Number flags_for(const ColourLayout& given) {
    const bool exact = given.colours == 1 || (given.colours == 3 && given.type == Sample::u16);
    return (given.alpha ? cmsFLAGS_COPY_ALPHA : 0) | (exact ? cmsFLAGS_NOOPTIMIZE : 0);
  }

  Session session_;
  Owned<cmsHTRANSFORM> transform_;
};

std::unique_ptr<ColourTransform> start(Bytes from, const ColourLayout& given, Bytes to,
                                       const ColourLayout& wanted, Intent intent) {
  return std::make_unique<LittleTransform>(from, given, to, wanted, intent);
}

}  // namespace

PIXKILN_MODULE_ENTRY const ProfilesModule PIXKILN_PROFILES_MODULE{known, start};

}  // namespace pixkiln
