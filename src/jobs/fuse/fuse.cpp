#include <fmt/format.h>

#include "base/syntax.hpp"
#include "jobs/fuse/masks.hpp"
#include "jobs/own_threads.hpp"
#include "ops/fusion/criteria.hpp"
#include "ops/fusion/stack.hpp"

namespace pixkiln {
namespace jobs {
namespace {

class FuseJob {
 public:
  FuseJob(const std::vector<LayerFile>& inputs, const std::filesystem::path& output, FuseOptions options,
          const JobControl& control)
      : options_(std::move(options)),
        tracker_(control),
        result_(output.empty() && !options_.save_masks.empty()
                    ? std::nullopt
                    : std::make_optional<TiledOutput>(output, options_.file)),
        sources_(tracker_.timed(Tracker::decode, [&] { return describe_layers(inputs, tracker_); })),
        shots_(infos_of(sources_)),
        layout_(lay_out()) {
    const bool is_hard = fusion::has_hard_mask(options_.shots);
    loaded_ = weight_files(options_.load_masks, is_hard ? MaskKind::hard : MaskKind::soft, sources_, output);
    saved_weights_ = weight_files(options_.save_masks, MaskKind::soft, sources_, output);
    if (is_hard) saved_choices_ = weight_files(options_.save_masks, MaskKind::hard, sources_, output);
    check_files(output);
    plan_conversions(sources_, layout_, tracker_);
    mention_idle_options();
    if (!result_) return;
    fit_to_output(layout_, *result_, options_.shots.type.has_value(), tracker_);
    tiles_ = result_->open(layout_.shape, layout_.metadata, {});
  }

  JobReport run(const Context& context) {
    LayerPieces pieces(sources_, context, {}, tracker_);
    const auto count_tile = [&] { tracker_.count_item(tiles_); };
    fusion::Stack stack;
    stack.saves_memory = true;
    stack.read = [&](int first, const LayerPieces::UseRows& use) {
      tiles_ += pieces.count(first);
      pieces.pass(first, use, count_tile);
    };
    stack.misaligned = [&](int shot, std::string_view trouble) {
      tracker_.notice(fmt::format("{} {}", sources_[shot].name, trouble));
    };
    stack.run_step = [&](const std::function<void()>& step) {
      tracker_.timed(Tracker::device, std::cref(step));
    };
    if (!loaded_.empty()) stack.load_weights = [&](int shot) { return load_weights(loaded_[shot], context); };
    if (!saved_weights_.empty()) stack.save_weights = saving_to(saved_weights_);
    if (!saved_choices_.empty()) stack.save_choice = saving_to(saved_choices_);
    tracker_.await_driver(context);
    const fusion::Fused fused = fusion::fuse_stack(context, shots_, options_.shots, stack);
    if (!result_) return tracker_.report();

    context.runtime()->release_spares();
    const auto make_tile = [&](int top, int height) {
      return fused.rows(top, with_size(layout_.shape, layout_.shape.width, height));
    };
    result_->write(make_tile, tracker_, count_tile);
    tracker_.timed(Tracker::encode, [&] { result_->commit(); });
    return tracker_.report();
  }

 private:
  [[nodiscard]] panorama::Layout lay_out() const {
    for (std::size_t i = 1; i < shots_.size(); ++i) {
      if (fusion::fit_together(shots_[i], shots_[0])) continue;
      throw FileError(
          fmt::format("{}: it is {}x{} while {} is {}x{}; shots without positions must have one size",
                      sources_[i].name, shots_[i].shape.width, shots_[i].shape.height, sources_[0].name,
                      shots_[0].shape.width, shots_[0].shape.height));
    }
    return fusion::lay_out_shots(shots_, options_.shots);
  }

  void check_files(const std::filesystem::path& output) const {
    JobFiles files;
    for (const LayerSource& source : sources_) files.protect(source.path, "the shot");
    for (const std::filesystem::path& mask : loaded_) {
      check_loaded_weights(mask, layout_.shape);
      files.protect(mask, "the loaded mask");
    }
    if (result_) add_result_of_layers(files, sources_, output);
    for (const WeightFiles* masks : {&saved_weights_, &saved_choices_}) {
      for (const std::filesystem::path& mask : *masks) {
        check_saved_weights(mask);
        files.add_output(mask, "the mask");
      }
    }
  }

  void mention_idle_options() {
    const ShotFusionOptions& shots = options_.shots;
    const std::string focus = spell_flag("focus", "shots.focus");
    if (!loaded_.empty() && (shots.focus || shots.weights != FusionWeights{})) {
      tracker_.notice("the options for weights have no effect, since masks are loaded");
    } else if (shots.focus && shots.weights != FusionWeights{}) {
      tracker_.notice(fmt::format("the options for weights have no effect with {}", focus));
    } else {
      for (const std::string& option :
           fusion::idle_weight_options({shots.weights, panorama::white_of(layout_.type)}))
        tracker_.notice(option + " has no effect with these weights");
    }
  }

  [[nodiscard]] std::function<void(int, const Image&)> saving_to(const WeightFiles& files) const {
    return [&](int shot, const Image& mask) {
      write(mask.with_metadata({layout_.metadata.resolution, layout_.metadata.position}), files[shot]);
    };
  }

  FuseOptions options_;
  Tracker tracker_;
  /// Nothing if only masks are wanted.
  std::optional<TiledOutput> result_;
  std::vector<LayerSource> sources_;
  std::vector<panorama::LayerInfo> shots_;
  panorama::Layout layout_;
  WeightFiles loaded_;
  WeightFiles saved_weights_;
  WeightFiles saved_choices_;
  /// To decode and to write, as far as is known.
  std::int64_t tiles_ = 0;
};

}  // namespace
}  // namespace jobs

JobReport fuse(const std::vector<LayerFile>& inputs, const std::filesystem::path& output,
               const FuseOptions& options, const Context& context, const JobControl& control) {
  return jobs::on_own_threads([&] { return jobs::FuseJob(inputs, output, options, control).run(context); });
}

}  // namespace pixkiln
