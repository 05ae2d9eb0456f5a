// Where the blender's layers lie, and which of them each launch takes. The host's half of layers.cl.
#pragma once

#include "graph/schedule.hpp"

namespace pixkiln::pyramid {

struct LayerLevel {
  graph::Surface pixels;
  graph::Surface weights;
  /// In the canvas at this level: where there are pixels, and what the pyramid covers.
  Rect area;
  Rect span;
};

/// The finest level is the caller's image and mask. The others share one buffer.
using LayerPyramid = std::vector<LayerLevel>;

/// Its coarser levels are undefined. `canvas` is padded to whole pixels of the coarsest.
LayerPyramid allocate_pyramid(runtime::Device& device, const graph::Surface& image,
                              const graph::Surface& mask, Point corner, const Rect& canvas, int bands,
                              Sample weight);

struct LayerBatch {
  std::vector<const LayerPyramid*> layers;
  int band = 0;
  int first_entry = 0;
  /// For gathering: the part of the canvas, and whether other batches come before and after this one there.
  Rect region{};
  bool resumes = false;
  bool ends = true;
};

enum class Reading { all, masks };

/// Plans all launches first, so that one table on the device serves them all.
class LayerTable {
 public:
  /// `canvases` has the size of each level of the result.
  LayerTable(runtime::Device& device, std::vector<LayerPyramid> layers, const std::vector<Rect>& canvases);
  LayerTable(const LayerTable&) = delete;
  LayerTable& operator=(const LayerTable&) = delete;
  ~LayerTable() = default;

  /// Layers that one launch takes. More save launches, and cost each work-item time to choose among them.
  [[nodiscard]] std::size_t slots() const { return slots_; }
  /// Finest first.
  [[nodiscard]] const std::vector<LayerBatch>& reductions() const { return reductions_; }
  [[nodiscard]] const std::vector<LayerBatch>& gatherings(int band) const { return gatherings_.at(band); }
  [[nodiscard]] const runtime::BufferPtr& buffer() const { return buffer_; }
  /// A kernel's LAYER_PARAMETERS.
  [[nodiscard]] runtime::Arguments arguments(const LayerBatch& batch, Reading reading) const;

 private:
  using Layers = std::vector<const LayerPyramid*>;

  void append_batches(std::vector<LayerBatch>& batches, const Layers& layers, int band,
                      const Rect& region = {}) const;
  void plan_gathering(const Layers& all, int band, const Rect& region);

  std::vector<LayerPyramid> layers_;
  std::size_t slots_;
  std::vector<LayerBatch> reductions_;
  std::vector<std::vector<LayerBatch>> gatherings_;
  runtime::BufferPtr buffer_;
};

}  // namespace pixkiln::pyramid
