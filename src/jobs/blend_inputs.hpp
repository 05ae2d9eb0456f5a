// A panorama's layers as files, and their rows on the device, piece by piece.
#pragma once

#include "io/decoder.hpp"
#include "jobs/tracker.hpp"
#include "ops/panorama/blender.hpp"
#include "pixkiln/panorama.hpp"

namespace pixkiln::jobs {

/// Tests choose small ones.
struct TileLimits {
  /// About the size of a piece of a layer, and of a tile of the result.
  std::size_t tile_bytes = 8 << 20;
  /// So much of the layers stays on the device after the survey, if that is a quarter of its memory at
  /// most. The rest is decoded again.
  std::size_t kept_bytes = 1 << 30;
};

JobReport blend_in_tiles(const std::vector<LayerFile>& inputs, const std::filesystem::path& output,
                         const BlendOptions& options, const Context& context, const JobControl& control,
                         const TileLimits& limits);

struct LayerSource {
  std::filesystem::path path;
  int page = 0;
  /// For messages.
  std::string name;
  io::PageInfo info;
};

/// Reads headers only. Throws FileError, naming the file and the difference, for layers that cannot be
/// combined.
std::vector<LayerSource> describe_layers(const std::vector<LayerFile>& inputs, Tracker& tracker);

class LayerPieces {
 public:
  /// `sources` and `tracker` must outlive this.
  LayerPieces(const std::vector<LayerSource>& sources, Context context, const TileLimits& limits,
              Tracker& tracker);

  [[nodiscard]] std::int64_t count() const { return std::ssize(pieces_); }

  /// Decodes on all cores, and calls `surveyed` after each piece.
  void survey(panorama::Blender& blender, const std::function<void()>& surveyed);
  /// What reaches into some rows of the result. Call it from top to bottom: pieces above are let go.
  std::vector<panorama::LayerRows> reaching(const panorama::Layout& layout, int top, int height);

 private:
  struct Piece {
    int layer;
    int top;
    int height;
    /// On the device. Several, if the file's format made the piece too large.
    std::vector<panorama::LayerRows> parts{};
  };

  [[nodiscard]] HostImage decode(const Piece& piece) const;
  void send(HostImage rows, Piece& piece) const;

  const std::vector<LayerSource>& sources_;
  Context context_;
  TileLimits limits_;
  Tracker& tracker_;
  std::vector<Piece> pieces_;
};

}  // namespace pixkiln::jobs
