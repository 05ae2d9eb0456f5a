#include "modules/ffmpeg/descriptions.hpp"

namespace pixkiln::ffmpeg {

void copy_side_data(const AVStream& from, AVStream& to,
                    const std::function<bool(AVPacketSideDataType)>& wanted) {
  for (const AVPacketSideData& data : side_data_of(from)) {
    if (wanted(data.type))
      std::copy_n(data.data, data.size, allocated(new_side_data(to, data.type, data.size)));
  }
}

void copy_tags(const AVDictionary* from, AVDictionary** to, const io::Cut& cut) {
  av_dict_copy(to, from, 0);
  for (const char* stale : {"encoder", "duration", "bps", "number_of_", "_statistics_", "rotate",
                            "major_brand", "minor_version", "compatible_brands", "vendor_id"}) {
    while (const AVDictionaryEntry* entry = av_dict_get(*to, stale, nullptr, AV_DICT_IGNORE_SUFFIX))
      av_dict_set(to, std::string(entry->key).c_str(), nullptr, 0);
  }
  // It was that of the first frame.
  if (cut.start) av_dict_set(to, "timecode", nullptr, 0);
}

void copy_chapters(const AVFormatContext& input, AVFormatContext& output, const io::Cut& cut) {
  constexpr AVRational millisecond{1, 1000};
  const bool is_cut = cut.start || cut.end != io::endless;
  for (const AVChapter* chapter : std::span(input.chapters, input.nb_chapters)) {
    AVChapter moved = *chapter;
    if (is_cut) {
      const auto move = [&](std::int64_t time) {
        const double origin = cut.start.value_or(0);
        return ticks(std::clamp(seconds(time, chapter->time_base), origin, cut.end) - origin, millisecond);
      };
      moved.time_base = millisecond;
      moved.start = move(chapter->start);
      moved.end = move(chapter->end);
      if (moved.start >= moved.end) continue;
    }
    auto* copy = static_cast<AVChapter*>(allocated(av_memdup(&moved, sizeof moved)));
    copy->metadata = nullptr;
    av_dict_copy(&copy->metadata, chapter->metadata, 0);
    int count = static_cast<int>(output.nb_chapters);
    if (av_dynarray_add_nofree(&output.chapters, &count, copy) < 0) throw std::bad_alloc();
    output.nb_chapters = count;
  }
}

}  // namespace pixkiln::ffmpeg
