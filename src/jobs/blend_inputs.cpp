#include "jobs/blend_inputs.hpp"

#include <fmt/format.h>

#include "base/cores.hpp"
#include "base/syntax.hpp"
#include "io/image_file.hpp"
#include "jobs/pipeline.hpp"

namespace pixkiln::jobs {
namespace {

std::string layer_kind(const Shape& shape) {
  return fmt::format("{} {}", name(shape.type), shape.channels < 3 ? "grey" : "RGB");
}

void check_combinable(const LayerSource& source, const LayerSource& first) {
  const Shape& shape = source.info.shape;
  if (shape.type != Sample::u8 && shape.type != Sample::u16 && shape.type != Sample::f32) {
    throw FileError(
        fmt::format("{}: it is {}, and layers must be u8, u16 or f32", source.name, layer_kind(shape)));
  }
  if (layer_kind(shape) != layer_kind(first.info.shape)) {
    throw FileError(fmt::format("{}: it is {} while {} is {}; save all layers alike", source.name,
                                layer_kind(shape), first.name, layer_kind(first.info.shape)));
  }
}

// The layout checks the same, but cannot name the file.
Rect canvas_with(const LayerSource& source, const std::optional<Rect>& canvas) {
  const Point at = source.info.metadata.position.value_or(Point{});
  return io::blaming(fmt::format("{}: at {},{} it does not fit the canvas", source.name, at.x, at.y), [&] {
    const Rect area =
        panorama::checked_place({at.x, at.y, source.info.shape.width, source.info.shape.height});
    return panorama::checked_place(enclose(canvas.value_or(area), area));
  });
}

// A profile's header has the date on which it was made.
bool same_profile(const Metadata& a, const Metadata& b) {
  const auto body = [](const Metadata& metadata) {
    constexpr std::size_t header_bytes = 128;
    const Bytes profile(*metadata.icc_profile);
    return profile.subspan(std::min(header_bytes, profile.size()));
  };
  return std::ranges::equal(body(a), body(b));
}

void mention_doubts(const std::vector<LayerSource>& sources, Tracker& tracker) {
  const LayerSource* profiled = nullptr;
  for (const LayerSource& source : sources) {
    if (!source.info.metadata.icc_profile) continue;
    if (profiled == nullptr) profiled = &source;
    if (same_profile(source.info.metadata, profiled->info.metadata)) continue;
    tracker.notice(fmt::format("{} has another ICC profile than {}, and colours are not converted",
                               source.name, profiled->name));
  }
  const auto is_loose = [](const LayerSource& source) {
    return !source.info.metadata.position && !has_alpha(source.info.shape);
  };
  if (std::ranges::count_if(sources, is_loose) > 1) {
    tracker.notice(fmt::format(
        "{} and others have neither a position nor alpha, and lie on each other at "
        "0,0; give {}",
        std::ranges::find_if(sources, is_loose)->name,
        spell({"X,Y after each name", "each layer as (name, (x, y))", "each LayerFile a position"})));
  }
}

}  // namespace

std::vector<LayerSource> describe_layers(const std::vector<LayerFile>& inputs, Tracker& tracker) {
  std::vector<LayerSource> sources;
  std::optional<Rect> canvas;
  for (const LayerFile& input : inputs) {
    const io::ImageFile file(input.path);
    for (const std::string& notice : file.notices()) tracker.notice(notice);
    for (int page = 0; page < file.pages(); ++page) {
      sources.push_back({input.path, page, file.name_of(page), file.describe(page)});
      if (input.position) sources.back().info.metadata.position = input.position;
      check_combinable(sources.back(), sources.front());
      canvas = canvas_with(sources.back(), canvas);
    }
  }
  mention_doubts(sources, tracker);
  return sources;
}

LayerPieces::LayerPieces(const std::vector<LayerSource>& sources, Context context, const TileLimits& limits,
                         Tracker& tracker)
    : sources_(sources), context_(std::move(context)), limits_(limits), tracker_(tracker) {
  for (int layer = 0; layer < std::ssize(sources); ++layer) {
    const auto& [shape, metadata, unit] = sources[layer].info;
    const std::size_t fitting = std::min<std::size_t>(limits.tile_bytes / padded_stride(shape), max_side);
    const int rows = std::max(round_down(static_cast<int>(fitting), unit), unit);
    for (int top = 0; top < shape.height; top += rows)
      pieces_.push_back({layer, top, std::min(rows, shape.height - top)});
  }
}

// The file is mapped anew for each piece, or all that was ever read of it would count as memory in use.
HostImage LayerPieces::decode(const Piece& piece) const {
  const LayerSource& source = sources_[piece.layer];
  return tracker_.timed(Tracker::decode, [&] {
    const io::ImageFile file(source.path);
    if (source.page >= file.pages() || file.describe(source.page).shape != source.info.shape)
      throw FileError(source.name + ": the file changed while it was being read");
    return file.decode_rows(source.page, piece.top, piece.height);
  });
}

// A file that can only be decoded whole gives one piece of any size, which may have to be cut up here.
void LayerPieces::send(HostImage rows, Piece& piece) const {
  // Up to this size, the copy that cutting takes is not worth it.
  constexpr std::size_t most_tiles_uncut = 32;
  const std::size_t most_bytes = std::min<std::size_t>(
      context_.runtime()->choice().device.max_buffer_bytes / 2, most_tiles_uncut * limits_.tile_bytes);
  if (rows.stride() * piece.height <= most_bytes) {
    piece.parts = {{piece.layer, piece.top, upload(std::move(rows), context_)}};
    return;
  }
  const int step = static_cast<int>(divide_up(limits_.tile_bytes, rows.stride()));
  for (int top = 0; top < piece.height; top += step) {
    const Shape shape = with_size(rows.shape(), rows.shape().width, std::min(step, piece.height - top));
    piece.parts.push_back(
        {piece.layer, piece.top + top, upload(PixelView{shape, rows.row(top), rows.stride()}, context_)});
  }
}

void LayerPieces::survey(panorama::Blender& blender, const std::function<void()>& surveyed) {
  struct Decoded {
    Piece* piece = nullptr;
    std::optional<HostImage> rows{};
  };
  auto next = pieces_.begin();
  std::size_t bytes = 0;
  const auto choose = [&] { return next != pieces_.end() ? std::optional(&*next++) : std::nullopt; };
  const auto read = [&](Piece* piece) {
    return piece->parts.empty() ? Decoded{piece, decode(*piece)} : Decoded{piece};
  };
  const auto add = [&](Decoded decoded) {
    Piece& piece = *decoded.piece;
    tracker_.await_driver(context_);
    tracker_.timed(Tracker::device, [&] {
      if (decoded.rows) send(std::move(*decoded.rows), piece);
      for (const panorama::LayerRows& rows : piece.parts) blender.survey(rows);
    });
    bytes += padded_stride(sources_[piece.layer].info.shape) * piece.height;
    if (bytes >
        std::min<std::size_t>(limits_.kept_bytes, context_.runtime()->choice().device.memory_bytes / 4))
      piece.parts.clear();
    surveyed();
  };
  // More pieces are under way than there are cores, so that decoding goes on while the device starts.
  constexpr std::size_t spare_pieces = 4;
  run_pipeline(core_count() + spare_pieces, choose, tbb::filter_mode::parallel, read, add);
}

std::vector<panorama::LayerRows> LayerPieces::reaching(const panorama::Layout& layout, int top, int height) {
  std::vector<Piece*> needed;
  for (Piece& piece : pieces_) {
    const int start = layout.areas[piece.layer].y + piece.top;
    if (start + piece.height <= top) {
      piece.parts.clear();
    } else if (start < top + height) {
      needed.push_back(&piece);
    }
  }
  share_out(needed.size(), [&](std::size_t number) {
    Piece* piece = needed[number];
    if (!piece->parts.empty()) return;
    HostImage rows = decode(*piece);
    tracker_.timed(Tracker::device, [&] { send(std::move(rows), *piece); });
  });
  std::vector<panorama::LayerRows> parts;
  for (const Piece* piece : needed) parts.insert(parts.end(), piece->parts.begin(), piece->parts.end());
  return parts;
}

}  // namespace pixkiln::jobs
