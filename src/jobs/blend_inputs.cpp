#include "jobs/blend_inputs.hpp"

#include <fmt/format.h>

#include "base/cores.hpp"
#include "base/syntax.hpp"
#include "files/prepared_page.hpp"
#include "jobs/pipeline.hpp"

namespace pixkiln::jobs {
namespace {

// More pieces are under way than there are cores, so that decoding goes on while the device starts.
constexpr std::size_t spare_pieces = 4;

std::string layer_kind(const Shape& shape) {
  return fmt::format("{} {}", name(shape.type), shape.channels < 3 ? "grey" : "RGB");
}

void check_combinable(const LayerSource& source, const LayerSource& first) {
  const Shape& shape = source.info.shape;
  if (shape.type != Sample::u8 && shape.type != Sample::u16 && shape.type != Sample::f32) {
    throw FileError(fmt::format("{}: it is {}, and must be u8, u16 or f32", source.name, layer_kind(shape)));
  }
  if (layer_kind(shape) != layer_kind(first.info.shape)) {
    throw FileError(fmt::format("{}: it is {} while {} is {}; save them all alike", source.name,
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

}  // namespace

void plan_conversions(std::vector<LayerSource>& sources, const panorama::Layout& layout, Tracker& tracker) {
  for (LayerSource& source : sources) {
    const auto& [shape, metadata, unit] = source.info;
    if (!layout.needs_conversion({shape, metadata})) continue;
    try {
      // One pixel shows whether the profiles can be used, before any work is done.
      constexpr std::array<float, 4> black{};
      in_profile({with_size(shape, 1, 1), black.data(), sizeof black}, metadata, layout.metadata.icc_profile);
      source.converted_to = layout.metadata.icc_profile;
      tracker.notice(source.name + " has another ICC profile, and is converted to that of the result");
    } catch (const Error& error) {
      tracker.notice(
          fmt::format("{} has another ICC profile, and is not converted: {}", source.name, error.what()));
    }
  }
}

void mention_loose_layers(const std::vector<LayerSource>& sources, Tracker& tracker) {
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

std::vector<panorama::LayerInfo> infos_of(const std::vector<LayerSource>& sources) {
  std::vector<panorama::LayerInfo> infos;
  infos.reserve(sources.size());
  for (const LayerSource& source : sources) infos.push_back({source.info.shape, source.info.metadata});
  return infos;
}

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
std::optional<HostImage> LayerPieces::decode(Piece& piece) const {
  const LayerSource& source = sources_[piece.layer];
  return tracker_.timed(Tracker::decode, [&]() -> std::optional<HostImage> {
    const io::ImageFile file(source.path);
    if (source.page >= file.pages() || file.describe(source.page).shape != source.info.shape)
      throw FileError(source.name + ": the file changed while it was being read");
    if (auto coded = source.converted_to ? std::nullopt : file.coded_jpeg();
        coded && files::decodes_jpeg(context_) &&
        padded_stride(coded->shape) * coded->shape.height <= most_uncut_bytes()) {
      piece.parts = {{piece.layer, 0, files::PreparedPage(file, std::move(*coded)).to_device(context_)}};
      return {};
    }
    HostImage rows = file.decode_rows(source.page, piece.top, piece.height);
    if (source.converted_to) rows = in_profile(rows.view(), source.info.metadata, source.converted_to);
    return rows;
  });
}

std::size_t LayerPieces::most_uncut_bytes() const {
  // Up to this size, the copy that cutting takes is not worth it.
  constexpr std::size_t most_tiles_uncut = 32;
  return std::min<std::size_t>(context_.runtime()->choice().device.max_buffer_bytes / 2,
                               most_tiles_uncut * limits_.tile_bytes);
}

// A file that can only be decoded whole gives one piece of any size, which may have to be cut up here.
void LayerPieces::send(HostImage rows, Piece& piece) const {
  if (rows.stride() * piece.height <= most_uncut_bytes()) {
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

void LayerPieces::stream(int first_layer, std::size_t in_flight, const std::function<void(Piece&)>& use) {
  struct Decoded {
    Piece* piece = nullptr;
    std::optional<HostImage> rows{};
  };
  auto next = std::ranges::find(pieces_, first_layer, &Piece::layer);
  const auto choose = [&] { return next != pieces_.end() ? std::optional(&*next++) : std::nullopt; };
  const auto read = [&](Piece* piece) {
    return piece->parts.empty() ? Decoded{piece, decode(*piece)} : Decoded{piece};
  };
  const auto add = [&](Decoded decoded) {
    tracker_.await_driver(context_);
    if (decoded.rows)
      tracker_.timed(Tracker::device, [&] { send(std::move(*decoded.rows), *decoded.piece); });
    use(*decoded.piece);
  };
  run_pipeline(in_flight, choose, tbb::filter_mode::parallel, read, add);
}

std::int64_t LayerPieces::count(int first_layer) const {
  return pieces_.end() - std::ranges::find(pieces_, first_layer, &Piece::layer);
}

void LayerPieces::survey(const UseRows& use, const std::function<void()>& surveyed) {
  std::size_t bytes = 0;
  stream(0, core_count() + spare_pieces, [&](Piece& piece) {
    tracker_.timed(Tracker::device, [&] { std::ranges::for_each(piece.parts, use); });
    bytes += padded_stride(sources_[piece.layer].info.shape) * piece.height;
    if (bytes >
        std::min<std::size_t>(limits_.kept_bytes, context_.runtime()->choice().device.memory_bytes / 4))
      piece.parts.clear();
    surveyed();
  });
}

void LayerPieces::pass(int first_layer, const UseRows& use, const std::function<void()>& passed) {
  // One is used while the next is decoded. A third keeps further cores busy.
  const std::size_t most_layers_in_flight = std::clamp(core_count(), 2, 3);
  const std::size_t most_pieces = most_layers_in_flight * pieces_.size() / sources_.size();
  stream(first_layer, std::min(core_count() + spare_pieces, most_pieces), [&](Piece& piece) {
    tracker_.timed(Tracker::device, [&] { std::ranges::for_each(std::exchange(piece.parts, {}), use); });
    passed();
  });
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
    if (std::optional<HostImage> rows = decode(*piece))
      tracker_.timed(Tracker::device, [&] { send(std::move(*rows), *piece); });
  });
  std::vector<panorama::LayerRows> parts;
  for (const Piece* piece : needed) parts.insert(parts.end(), piece->parts.begin(), piece->parts.end());
  return parts;
}

}  // namespace pixkiln::jobs
