#include "io/inks.hpp"

#include "base/profiles.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::io {
namespace {

constexpr int ink_count = 4;

// Making one takes as long as decoding a photo, and the files of a batch tend to share their profile.
std::shared_ptr<const ColourTransform> ink_transform(const Profile& profile, Sample type) {
  struct Latest {
    Profile profile;
    Sample type{};
    std::shared_ptr<const ColourTransform> transform;
  };
  thread_local Latest latest;
  if (latest.profile && latest.type == type && *latest.profile == *profile) return latest.transform;
  const ProfilesModule module = profiles_module("that needs Little CMS");
  latest = {profile, type,
            module.start(*profile, {ink_count, false, type}, module.known("srgb", false), {3, false, type},
                         Intent::perceptual)};
  return latest.transform;
}

}  // namespace

std::vector<std::string> apply_ink_profile(const Metadata& stored, RowDecoder& rows) try {
  if (rows.has_inks() && colours_of_profile(stored.icc_profile) == ink_count)
    rows.show_inks_by(ink_transform(stored.icc_profile, rows.shape().type));
  return {};
} catch (const Error& error) {
  return {std::string("its colours are approximate, since its CMYK profile is not applied: ") + error.what()};
}

Metadata without_ink_profile(Metadata metadata) {
  if (colours_of_profile(metadata.icc_profile) == ink_count) metadata.icc_profile = nullptr;
  return metadata;
}

}  // namespace pixkiln::io
