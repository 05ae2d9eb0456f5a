// The layers of a panorama, or the shots of a stack, as files, and their rows on the device, piece by piece.
#pragma once

#include "base/profiles.hpp"
#include "io/image_file.hpp"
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
  /// Null if its colours stay as they are.
  Profile converted_to{};
};

/// Reads headers only. Throws FileError, naming the file and the difference, for layers that cannot be
/// combined.
std::vector<LayerSource> describe_layers(const std::vector<LayerFile>& inputs, Tracker& tracker);

/// Marks the layers that have another ICC profile than the result, with a notice for each.
void plan_conversions(std::vector<LayerSource>& sources, const panorama::Layout& layout, Tracker& tracker);
/// Gives a notice if several layers would cover each other for want of a position.
void mention_loose_layers(const std::vector<LayerSource>& sources, Tracker& tracker);
std::vector<panorama::LayerInfo> infos_of(const std::vector<LayerSource>& sources);

class LayerPieces {
 public:
  using UseRows = std::function<void(const panorama::LayerRows&)>;

  /// `sources` and `tracker` must outlive this.
  LayerPieces(const std::vector<LayerSource>& sources, Context context, const TileLimits& limits,
              Tracker& tracker);

  [[nodiscard]] std::int64_t count(int first_layer = 0) const;

  /// Decodes on all cores, uses all rows in order, and calls `surveyed` after each piece. What fits the
  /// limits is kept.
  void survey(const UseRows& use, const std::function<void()>& surveyed);
  /// Likewise, but it keeps nothing, and no more than a few layers are under way.
  void pass(int first_layer, const UseRows& use, const std::function<void()>& passed);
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

  void stream(int first_layer, std::size_t in_flight, const std::function<void(Piece&)>& use);
  /// Nothing if the device has decoded the piece itself, and so has it already.
  [[nodiscard]] std::optional<HostImage> decode(Piece& piece) const;
  [[nodiscard]] std::size_t most_uncut_bytes() const;
  void send(HostImage rows, Piece& piece) const;

  const std::vector<LayerSource>& sources_;
  Context context_;
  TileLimits limits_;
  Tracker& tracker_;
  std::vector<Piece> pieces_;
};

}  // namespace pixkiln::jobs
