#include "modules/ffmpeg/file_ends.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace pixkiln::ffmpeg {

bool is_cut_avi(io::ByteSource& source) {
  const std::optional<std::int64_t> size = source.size();
  if (!size) return false;
  const std::string_view head = source.peek(12);
  if (head.size() < 12 || !head.starts_with("RIFF") || !head.ends_with("AVI ")) return false;
  const std::uint32_t stated = AV_RL32(head.data() + 4);
  // One that was written to a pipe does not know its length.
  return stated != UINT32_MAX && std::int64_t{stated} + 8 > *size;
}

bool stops_inside_frame(io::ByteSource& source, int unit, int id) {
  const std::optional<std::int64_t> size = source.size();
  if (!size || unit <= 0) return false;
  // A broadcast may have many packets of other programmes after ours.
  constexpr std::int64_t most_packets = 500;
  // Blu-ray and AVCHD put a time before each packet.
  const int lead = unit == 192 ? 4 : 0;
  const std::int64_t position = source.position();
  const std::int64_t packets = *size / unit;
  bool is_stopped = false;
  for (std::int64_t back = 1; back <= std::min(packets, most_packets); ++back) {
    source.seek((packets - back) * unit + lead);
    const std::string_view head = source.peek(4);
    if (head.size() < 4 || head[0] != 'G') break;
    const bool has_stuffing = (head[3] & 0x20) != 0;
    const bool is_ours = (AV_RB16(&head[1]) & 0x1FFF) == id;
    // A file that ends with any stream's whole frame was most likely finished.
    if (!is_ours && !(back == 1 && has_stuffing)) continue;
    is_stopped = !has_stuffing;
    break;
  }
  source.seek(position);
  return is_stopped;
}

}  // namespace pixkiln::ffmpeg
