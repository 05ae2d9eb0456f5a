#include "modules/ffmpeg/track_choice.hpp"

#include <fmt/ranges.h>

#include "base/text.hpp"

namespace pixkiln::ffmpeg {
namespace {

// The codes of ISO 639 for one language. DVDs use the first, MP4 the second, and Matroska the last.
constexpr std::string_view languages =
    "af:afr am:amh ar:ara az:aze be:bel bg:bul bn:ben bo:bod:tib bs:bos ca:cat cs:ces:cze cy:cym:wel da:dan "
    "de:deu:ger el:ell:gre en:eng es:spa et:est eu:eus:baq fa:fas:per fi:fin fr:fra:fre ga:gle gl:glg gu:guj "
    "he:heb hi:hin hr:hrv hu:hun hy:hye:arm id:ind is:isl:ice it:ita ja:jpn ka:kat:geo kk:kaz km:khm kn:kan "
    "ko:kor la:lat lb:ltz lo:lao lt:lit lv:lav mi:mri:mao mk:mkd:mac ml:mal mn:mon mr:mar ms:msa:may mt:mlt "
    "my:mya:bur nb:nob ne:nep nl:nld:dut nn:nno no:nor pa:pan pl:pol pt:por ro:ron:rum ru:rus si:sin "
    "sk:slk:slo sl:slv sq:sqi:alb sr:srp sv:swe sw:swa ta:tam te:tel th:tha tl:tgl tr:tur uk:ukr ur:urd "
    "uz:uzb vi:vie yi:yid zh:zho:chi zu:zul";

// Without a region, as in "pt-BR".
std::string usual_code(std::string_view language) {
  std::string code = lowercase(trim(language.substr(0, language.find_first_of("-_"))));
  for (const std::string_view entry : split_text(languages, ' ')) {
    const std::vector<std::string_view> codes = split_text(entry, ':');
    if (std::ranges::count(codes, code) > 0) return std::string(codes[1]);
  }
  return code;
}

std::string language_of(const AVStream& track) {
  const AVDictionaryEntry* tag = av_dict_get(track.metadata, "language", nullptr, 0);
  return tag != nullptr ? tag->value : "und";
}

// A broadcast's track may have several: "deu,eng".
bool is_in(const AVStream& track, std::string_view language) {
  const std::string own = language_of(track);
  return std::ranges::any_of(split_text(own, ','),
                             [&](std::string_view each) { return usual_code(each) == usual_code(language); });
}

std::string listing(const std::vector<const AVStream*>& tracks) {
  std::vector<std::string> entries;
  entries.reserve(tracks.size());
  for (const AVStream* track : tracks) {
    entries.push_back(fmt::format("{} ({}, {})", entries.size() + 1, language_of(*track),
                                  avcodec_get_name(track->codecpar->codec_id)));
  }
  return entries.empty() ? "none" : fmt::format("{}", fmt::join(entries, ", "));
}

}  // namespace

std::vector<const AVStream*> choose_tracks(const std::vector<const AVStream*>& tracks,
                                           const std::vector<std::string>& list, const std::string& option,
                                           const Muxer& muxer) {
  if (list.empty()) return tracks;
  const auto absence = [&](std::string_view item) {
    return fmt::format("{} names '{}', and the clip has no such track; it has {}", option, item,
                       listing(tracks));
  };
  std::vector<const AVStream*> chosen;
  std::vector<std::string> missing;
  for (const std::string& item : list) {
    const std::string word = lowercase(trim(item));
    const std::optional<int> number = parse_number<int>(word);
    if (number && (*number < 1 || *number > std::ssize(tracks))) throw ArgumentError(absence(item));
    bool found = word == "none" || word == "all";
    for (int i = 0; i < std::ssize(tracks); ++i) {
      if (word != "all" && !(number ? *number == i + 1 : is_in(*tracks[i], word))) continue;
      found = true;
      if (std::ranges::count(chosen, tracks[i]) == 0) chosen.push_back(tracks[i]);
    }
    if (!found) missing.push_back(item);
  }
  if (chosen.empty() && !tracks.empty() && !missing.empty()) throw ArgumentError(absence(missing[0]));
  for (const std::string& item : missing) muxer.warn(absence(item));
  return chosen;
}

}  // namespace pixkiln::ffmpeg
