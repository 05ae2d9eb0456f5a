#include "ops/fusion/criteria.hpp"

#include "base/syntax.hpp"

namespace pixkiln::fusion {
namespace {

using Fields = std::vector<std::string_view>;

// Larger ones would only take long.
constexpr double widest_scale = 100;

// enfuse takes any of these between the parts of a value.
std::string with_colons(std::string_view text) {
  std::string lower = lowercase(text);
  std::ranges::replace_if(
      lower, [](char c) { return c == ',' || c == ';' || c == '/'; }, ':');
  return lower;
}

ExposureCurve parse_curve(std::string_view text) {
  constexpr std::array<std::string_view, 5> names{"gaussian", "lorentzian", "half-sine", "full-sine",
                                                  "bi-square"};
  constexpr std::array<std::string_view, 5> also{"gauss", "lorentz", "halfsine", "fullsine", "bisquare"};
  const auto* found = std::ranges::find(also, lowercase(text));
  return static_cast<ExposureCurve>(found != also.end() ? found - also.begin()
                                                        : find_name("exposure weight function", text, names));
}

// A number times `unit`, or a percentage of `whole`.
std::optional<double> read_amount(std::string_view text, double unit, double whole) {
  const bool is_percentage = text.ends_with('%');
  text.remove_suffix(is_percentage ? 1 : 0);
  const auto number = parse_number<double>(text);
  if (!number || !std::isfinite(*number)) return std::nullopt;
  return is_percentage ? *number / 100 * whole : *number * unit;
}

// Takes the projector's fields off the front.
std::optional<Projector> take_projector(std::span<const std::string_view>& fields) {
  using enum Projector::Kind;
  const std::string_view name = fields.front();
  fields = fields.subspan(1);
  if (name == "average") return Projector{};
  if (name == "luminance") return Projector{mix, {0.30, 0.59, 0.11}};
  if (name == "anti-value") return Projector{least};
  if (name == "value") return Projector{most};
  if (name == "lightness") return Projector{lightness};
  if (name == "l-star") return Projector{l_star};
  if (name == "pl-star") return Projector{primed_l_star};
  if (name != "channel-mixer" || fields.size() < 3) return std::nullopt;
  Projector mixer;
  for (double& share : mixer.shares) {
    share = read_number(fields.front(), false, 0, 1).value_or(NAN);
    fields = fields.subspan(1);
  }
  const double sum = mixer.shares[0] + mixer.shares[1] + mixer.shares[2];
  for (double& share : mixer.shares) share /= sum;
  return sum > 0 ? std::optional(mixer) : std::nullopt;
}

// Takes up to two fields off the front. A negative upper one counts down from white.
bool take_cutoffs(std::span<const std::string_view>& fields, double white, Cutoffs& cutoffs) {
  for (double* cutoff : {&cutoffs.lower, &cutoffs.upper}) {
    if (fields.empty()) break;
    *cutoff = read_amount(fields.front(), 1 / white, 1).value_or(NAN);
    fields = fields.subspan(1);
  }
  if (cutoffs.upper < 0) cutoffs.upper += 1;
  return cutoffs.lower >= 0 && cutoffs.lower < cutoffs.upper;
}

// `take` reads fields off the front, and must leave none.
template <typename Take>
void read_fields(std::string_view option, const std::string& text, const Take& take) {
  const std::string lower = with_colons(text);
  const Fields all = split_text(lower, ':');
  std::span<const std::string_view> fields(all);
  if (!take(fields) || !fields.empty()) weight_options().refuse(*weight_options().find(option), text);
}

void describe_exposure(DeclaredOptions<FusionWeights>& declare) {
  using W = FusionWeights;
  declare.number("exposure_optimum", &W::exposure_optimum, "The best grey, where white is 1", 0, 1);
  declare.number("exposure_width", &W::exposure_width, "How far from it greys still count", 1e-6, 1e6);
  declare.named("exposure_weight_function", &W::exposure_weight_function,
                "gaussian (the default), lorentzian, half-sine, full-sine or bi-square", parse_curve,
                {"gaussian", "lorentzian", "half-sine", "full-sine", "bi-square"});
  declare
      .text("exposure_cutoff", &W::exposure_cutoff, "Darker and brighter pixels get no weight for exposure")
      .expected = "LOWER[:UPPER[:PROJECTOR[:PROJECTOR]]], with LOWER below UPPER, such as 2%:98%";
  declare.text("grey_projector", &W::grey_projector, "How exposure and contrast make grey of a colour")
      .expected =
      "average, anti-value, value, lightness, luminance, l-star, pl-star or channel-mixer:RED:GREEN:BLUE";
}

void describe_weights(DeclaredOptions<FusionWeights>& declare) {
  using W = FusionWeights;
  // The entropy's time grows with the fourth power of its window.
  constexpr int widest_entropy_window = 15;
  declare.heading("Weights");
  declare.number("exposure_weight", &W::exposure_weight, "Of being neither dark nor bright", 0, 1);
  declare.number("saturation_weight", &W::saturation_weight, "Of strong colour", 0, 1);
  declare.number("contrast_weight", &W::contrast_weight, "Of local contrast", 0, 1);
  declare.number("entropy_weight", &W::entropy_weight, "Of local variety", 0, 1);
  describe_exposure(declare);
  declare.number("contrast_window_size", &W::contrast_window_size, "In pixels", 3, 255);
  declare.text("contrast_edge_scale", &W::contrast_edge_scale, "Measure contrast by edges of this size")
      .expected = "SCALE[:ENHANCING-SCALE[:FACTOR]], each from 0 to 100";
  declare.text("contrast_min_curvature", &W::contrast_min_curvature, "Weaker edges do not count").expected =
      "a number or a percentage";
  declare.number("entropy_window_size", &W::entropy_window_size, "In pixels", 3, widest_entropy_window);
  declare.text("entropy_cutoff", &W::entropy_cutoff, "Darker and brighter samples count as black and white")
      .expected = "LOWER[:UPPER], with LOWER below UPPER, such as 2%:98%";
}

}  // namespace

const DeclaredOptions<FusionWeights>& weight_options() {
  static const auto declared = declare_job("fuse", describe_weights);
  return declared;
}

Criteria::Criteria(const FusionWeights& given, double white) : weights(given) {
  weight_options().check(weights);
  const auto take_into = [](auto& fields, Projector& projector) {
    const auto found = fields.empty() ? projector : take_projector(fields);
    projector = found.value_or(projector);
    return found.has_value();
  };
  read_fields("grey_projector", weights.grey_projector,
              [&](auto& fields) { return take_into(fields, grey); });
  read_fields("exposure_cutoff", weights.exposure_cutoff, [&](auto& fields) {
    return take_cutoffs(fields, white, exposure) && take_into(fields, darkest) &&
           take_into(fields, brightest);
  });
  read_fields("entropy_cutoff", weights.entropy_cutoff,
              [&](auto& fields) { return take_cutoffs(fields, white, entropy); });

  const auto take_amount = [](auto& fields, double unit, double whole) {
    if (fields.empty()) return 0.0;
    return read_amount(std::exchange(fields, fields.subspan(1)).front(), unit, whole).value_or(NAN);
  };
  read_fields("contrast_edge_scale", weights.contrast_edge_scale, [&](auto& fields) {
    edge_scale = take_amount(fields, 1, NAN);
    enhancing_scale = take_amount(fields, 1, edge_scale);
    enhancing_factor = take_amount(fields, 1, 1);
    return std::ranges::all_of(std::array{edge_scale, enhancing_scale, enhancing_factor},
                               [](double each) { return each >= 0 && each <= widest_scale; });
  });
  read_fields("contrast_min_curvature", weights.contrast_min_curvature, [&](auto& fields) {
    least_curvature = take_amount(fields, 1 / white, 1);
    return !std::isnan(least_curvature);
  });
}

std::vector<std::string> idle_weight_options(const Criteria& criteria) {
  const FusionWeights& weights = criteria.weights;
  const FusionWeights usual;
  std::vector<std::string> names;
  const auto note = [&](std::string_view name, auto field, bool is_used) {
    if (!is_used && weights.*field != usual.*field) names.push_back(spell_option(name));
  };
  using W = FusionWeights;
  const bool by_exposure = weights.exposure_weight > 0;
  const bool by_contrast = weights.contrast_weight > 0;
  const bool by_edges = criteria.edge_scale > 0;
  note("exposure_optimum", &W::exposure_optimum, by_exposure);
  note("exposure_width", &W::exposure_width, by_exposure);
  note("exposure_weight_function", &W::exposure_weight_function, by_exposure);
  note("exposure_cutoff", &W::exposure_cutoff, by_exposure);
  note("grey_projector", &W::grey_projector, by_exposure || by_contrast);
  note("contrast_window_size", &W::contrast_window_size,
       by_contrast && (!by_edges || criteria.least_curvature < 0));
  note("contrast_edge_scale", &W::contrast_edge_scale, by_contrast);
  note("contrast_min_curvature", &W::contrast_min_curvature, by_contrast && by_edges);
  note("entropy_window_size", &W::entropy_window_size, weights.entropy_weight > 0);
  note("entropy_cutoff", &W::entropy_cutoff, weights.entropy_weight > 0);
  return names;
}

}  // namespace pixkiln::fusion
