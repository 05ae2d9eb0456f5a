#include "runtime/program.hpp"

#include <fmt/format.h>

namespace pixkiln::runtime {

std::string name_of_text(std::string_view embedded) {
  // It starts with `#line 1 "NAME.cl"`.
  const std::size_t start = embedded.find('"') + 1;
  return std::string(embedded.substr(start, embedded.find('.', start) - start))
      .append(":")
      .append(fmt::format_int(embedded.size()).c_str());
}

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
  return generate(name_of_text(embedded), [embedded] { return std::string(embedded); });
}

Program& Program::generate(std::string_view key, std::function<std::string()> text) {
  parts_.push_back({key_.size(), key_.size() + key.size() + 1, std::move(text)});
  key_.append(key) += '\n';
  return *this;
}

Program& Program::otherwise(Unfused unfused) {
  unfused_ = std::move(unfused);
  fused_part_ = parts_.size() - 1;
  return *this;
}

Program& Program::from_caller() {
  from_caller_ = true;
  return *this;
}

Program Program::without_steps() const {
  Program program(kernel_);
  std::size_t copied = kernel_.size();
  for (const Part& part : parts_) {
    program.key_.append(key_, copied, part.start - copied);
    if (&part == &parts_[fused_part_]) {
      program.generate(unfused()->key, unfused()->text);
    } else {
      program.generate(std::string_view(key_).substr(part.start, part.end - part.start - 1), part.text);
    }
    copied = part.end;
  }
  return program;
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
