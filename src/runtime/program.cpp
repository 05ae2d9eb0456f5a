#include "runtime/program.hpp"

#include <fmt/format.h>

namespace pixkiln::runtime {

Program::Program(std::string_view kernel) : kernel_(kernel) {
  key_.reserve(1000);
  key_ = kernel;
  parts_.reserve(12);
}

Program& Program::define(std::string_view macro, std::string_view value) {
  key_.append("#define ").append(macro) += ' ';
  key_.append(value) += '\n';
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
  parts_.push_back({key_.size(), key_.size() + key.size() + 1, std::move(text)});
  key_.append(key) += '\n';
  return *this;
}

Program& Program::label(std::function<std::string()> text) {
  label_ = std::move(text);
  return *this;
}

std::string Program::source() const {
  std::string text;
  std::size_t written = kernel_.size();
  for (const Part& part : parts_) {
    text.append(key_, written, part.start - written).append(part.text());
    written = part.end;
  }
  return text;
}

}  // namespace pixkiln::runtime
