#include "graph/pixel_access.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/layout.hpp"

namespace pixkiln::graph {
namespace {

struct Lane {
  int vector;
  int lane;
};

// One vector from lanes of several. It takes in one source at a time, since compilers find good
// shuffles for two sources and fall back to single lanes for more.
template <typename LaneAt>
std::string gather(std::string_view result, std::string_view sources, const Access& access, LaneAt lane_at) {
  const int lanes = access.spans.lanes;
  if (lanes == 1 || access.channels == 1) {
    return fmt::format("  {} = {}[{}];\n", result, sources, lane_at(0).vector);
  }
  std::string text = fmt::format("  {} = {}[0];\n", result, sources);
  if (access.spans.precompiled && access.type == Sample::u8 && access.channels == 3) {
    // From lanes that are named one by one, Clang makes five times as many shuffles of these.
    for (int source = 1; source < access.channels; ++source) {
      std::vector<int> picks(lanes);
      for (int i = 0; i < lanes; ++i) {
        const Lane from = lane_at(i);
        picks[i] = from.vector == source             ? lanes + from.lane
                   : source == 1 && from.vector == 0 ? from.lane
                                                     : i;
      }
      text += fmt::format("  {0} = __builtin_shufflevector({0}, {1}[{2}], {3});\n", result, sources, source,
                          fmt::join(picks, ", "));
    }
    return text;
  }
  for (int source = 0; source < access.channels; ++source) {
    std::vector<std::string> parts;
    for (int i = 0; i < lanes; ++i) {
      const Lane from = lane_at(i);
      parts.push_back(from.vector == source ? fmt::format("{}[{}].s{:x}", sources, source, from.lane)
                                            : fmt::format("{}.s{:x}", result, i));
    }
    text += fmt::format("  {} = (VEC({}))({});\n", result, cl_type(access.type), fmt::join(parts, ", "));
  }
  return text;
}

int vector_bytes(const Access& access) {
  return static_cast<int>(sample_bytes(access.type)) * access.spans.lanes;
}

std::string store_vector(const Access& access, std::string_view address, std::string_view value) {
  return fmt::format("  STORE_ALIGNED({}, {}, {});\n", cl_type(access.type), address, value);
}

}  // namespace

Access::Access(const Surface& surface, Spans its_spans) : Access(surface.shape, its_spans) {
  planar = surface.is_planar();
  tight = surface.tight;
  aligned = !spans.on_cpu() && surface.is_aligned(spans.lanes);
}

Access Access::anywhere() const {
  Access access = *this;
  access.aligned = false;
  return access;
}

std::string Access::key() const {
  return {static_cast<char>('0' + static_cast<int>(type)), static_cast<char>('0' + channels),
          planar ? 'p' : 'i', aligned ? 'a' : 'u', tight ? 't' : 's'};
}

std::string loader_source(std::string_view name, const Access& access) {
  const std::string_view type = cl_type(access.type);
  std::string text =
      fmt::format("INLINE void {}(global const uchar* row, int x, int width, VEC({})* out) {{\n", name, type);
  if (access.type == Sample::bit) return text + "  out[0] = load_bits(row, x, width);\n}\n";
  text += fmt::format("  global const uchar* from = row + x * {};\n  VEC({}) raw[{}];\n",
                      sample_bytes(access.type) * access.channels, type, access.channels);
  if (access.tight) {
    // LOAD_NEAR may read four bytes more.
    text += fmt::format(
        "  if (x + LANES + (SCHEDULE_CPU ? 0 : 4) > width) {{\n  LOAD_TAIL({}, {}, raw);\n  }} else {{\n",
        type, access.channels);
  }
  for (int i = 0; i < access.channels; ++i) {
    text += fmt::format("  raw[{}] = {}({}, from + {});\n", i, access.aligned ? "LOAD_ALIGNED" : "LOAD_NEAR",
                        type, i * vector_bytes(access));
  }
  if (access.tight) text += "  }\n";
  for (int channel = 0; channel < access.channels; ++channel) {
    text += gather(fmt::format("out[{}]", channel), "raw", access, [&](int pixel) {
      const int sample = pixel * access.channels + channel;
      return Lane{sample / access.spans.lanes, sample % access.spans.lanes};
    });
  }
  return text + "}\n";
}

void add_loader(runtime::Program& program, std::string_view name, const Access& access) {
  program.generate(access.key(), [name, access] { return loader_source(name, access); });
}

void add_loader(runtime::Program& program, std::string_view name, const Surface& image, Spans spans) {
  Access access(image, spans);
  access.tight = access.tight || spans.precompiled;
  add_loader(program, name, access);
}

std::string store_source(std::string_view values, const Access& access) {
  if (access.type == Sample::bit) {
    return fmt::format("  store_bits(ROW(target, y), x, target_width, {}[0]);\n", values);
  }
  const std::size_t bytes = sample_bytes(access.type);
  std::string text;
  if (access.planar) {
    for (int channel = 0; channel < access.channels; ++channel) {
      text += store_vector(access, fmt::format("PLANE_ROW(target, {}, y) + x * {}", channel, bytes),
                           fmt::format("{}[{}]", values, channel));
    }
    return text;
  }
  text = fmt::format("  VEC({}) woven;\n", cl_type(access.type));
  for (int i = 0; i < access.channels; ++i) {
    text += gather("woven", values, access, [&](int lane) {
      const int sample = i * access.spans.lanes + lane;
      return Lane{sample % access.channels, sample / access.channels};
    });
    text += store_vector(
        access,
        fmt::format("ROW(target, y) + x * {} + {}", bytes * access.channels, i * vector_bytes(access)),
        "woven");
  }
  return text;
}

}  // namespace pixkiln::graph
