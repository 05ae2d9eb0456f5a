#include "runtime/program.hpp"

#include <fmt/format.h>

namespace pixkiln::runtime {

Program& Program::define(std::string_view macro, std::string_view value) {
  macros_.append("#define ").append(macro).append(" ").append(value).append("\n");
  key_.append(" ").append(macro).append("=").append(value);
  return *this;
}

Program& Program::define(std::string_view macro, int value) {
  return define(macro, fmt::format_int(value).c_str());
}

Program& Program::add(const std::string_view& embedded) {
  const fmt::format_int address(reinterpret_cast<std::uintptr_t>(embedded.data()));
  return generate(address.c_str(), [embedded] { return std::string(embedded); });
}

Program& Program::generate(std::string_view key, std::function<std::string()> text) {
  key_.append("\n").append(key);
  parts_.emplace_back(macros_.size(), std::move(text));
  return *this;
}

Program& Program::label(std::function<std::string()> text) {
  label_ = std::move(text);
  return *this;
}

std::string Program::source() const {
  std::string text;
  std::size_t written = 0;
  for (const auto& [macros, part] : parts_) {
    text.append(macros_, written, macros - written).append(part());
    written = macros;
  }
  return text;
}

}  // namespace pixkiln::runtime
