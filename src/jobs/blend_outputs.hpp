// The files that blend and fuse write, tile by tile, and the masks that blend reads.
#pragma once

#include "base/file_names.hpp"
#include "io/formats.hpp"
#include "jobs/blend_inputs.hpp"

namespace pixkiln::jobs {

/// An image file that is written from top to bottom.
class TiledOutput {
 public:
  /// Throws ArgumentError for an unknown extension or wrong options. Touches no file.
  TiledOutput(std::filesystem::path path, const WriteOptions& options);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// The nearest type that the format holds.
  [[nodiscard]] Sample fitting_type(Sample wanted) const;
  [[nodiscard]] bool holds_position(Point position) const;

  /// Finds out whether the file can be written, before its shape is known.
  void create();
  /// `shape` has a fitting type. Returns the number of tiles.
  std::int64_t open(const Shape& shape, const Metadata& metadata, const TileLimits& limits);
  /// The device makes a tile while the one before is encoded. `written` is called after each.
  void write(const std::function<Image(int top, int height)>& make_tile, Tracker& tracker,
             const std::function<void()>& written);
  void commit() { file_->commit(); }

 private:
  std::filesystem::path path_;
  WriteOptions options_;
  const io::Format* format_;
  int height_ = 0;
  int tile_height_ = 1;
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<io::RowEncoder> encoder_;
};

/// Gives the layout a type that the result's format holds, with a notice of what that format loses.
void fit_to_output(panorama::Layout& layout, const TiledOutput& result, bool type_was_given,
                   Tracker& tracker);

/// Throws if the result would replace one of the `files`, other than to convert a single layer in place.
void add_result_of_layers(JobFiles& files, const std::vector<LayerSource>& sources,
                          const std::filesystem::path& output);

/// Fills in enblend's letters. A number counts masks, and a name is the input's, or in upper case the
/// output's. Digits before the letter pad a number.
std::string mask_name(std::string_view pattern, std::size_t index, const std::filesystem::path& input,
                      const std::filesystem::path& output);

/// A layer's mask as enblend has it. It covers that layer and all before it.
struct MaskFile {
  std::filesystem::path path;
  /// From the result's corner.
  Rect area;
};

/// One for each layer after the first, or none for an empty `pattern`. Throws ArgumentError if two would
/// have one name.
std::vector<MaskFile> mask_files(std::string_view pattern, const std::vector<LayerSource>& sources,
                                 const panorama::Layout& layout, const std::filesystem::path& output);

/// Throws FileError unless the file is an image that fits the mask's area, or has the result's size.
void check_mask(const MaskFile& file, const panorama::Layout& layout);
panorama::Mask load_mask(const MaskFile& file, const panorama::Layout& layout);

}  // namespace pixkiln::jobs
