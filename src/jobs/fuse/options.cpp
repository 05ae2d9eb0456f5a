#include "jobs/fuse/options.hpp"

#include "jobs/blend_options.hpp"
#include "ops/fusion/criteria.hpp"

namespace pixkiln::jobs {
namespace {

void describe_fuse(DeclaredOptions<FuseOptions>& declare) {
  declare.flag("focus", PIXKILN_FIELD(shots.focus), "Take each part from the sharpest shot");
  declare.flag("align", PIXKILN_FIELD(shots.align), "First shift, turn and scale each shot to fit the first");
  // The command spells its negation --soft-mask.
  declare
      .flag("hard_mask", PIXKILN_FIELD(shots.hard_mask), "The finest detail comes from one shot, or from all")
      .command_line.offered = false;
  declare_result(declare, PIXKILN_FIELD(shots), "1 to 29; by default as many as fit, and -N takes N fewer");
  declare.text("save_masks", &FuseOptions::save_masks, "Write each shot's weights, as SOFT[:HARD]")
      .command_line.implied = usual_soft_masks;
  declare.text("load_masks", &FuseOptions::load_masks, "Take the weights from such masks")
      .command_line.implied = usual_soft_masks;
  declare.include(PIXKILN_FIELD(shots.weights), fusion::weight_options());
}

}  // namespace

const DeclaredOptions<FuseOptions>& fuse_options() {
  static const auto declared = declare_job("fuse", describe_fuse);
  return declared;
}

}  // namespace pixkiln::jobs
