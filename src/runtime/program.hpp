// What to launch: a kernel's source, and its arguments.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "runtime/buffer.hpp"

namespace pixkiln::runtime {

namespace native {
struct Chain;
}

/// What an embedded text is known by in keys: the name of its first file, and its length.
std::string name_of_text(std::string_view embedded);

/// How the native back end runs a launch whose fused steps were not compiled ahead of time: the kernel hands
/// its pixels to a chain of steps that were.
struct Unfused {
  /// Stand in for those of the part that was added last. They are empty if there is no kernel but the steps.
  std::string key;
  std::function<std::string()> text;
  std::function<native::Chain()> chain;
  /// The chain takes the place of so many of the launch's last arguments.
  std::size_t arguments = 0;
};

/// The recipe for a program with one kernel. Every launch writes one, so it is cheap: the text is only
/// put together when key() is new to the device. One kernel each, because PoCL compiles all of a
/// program's kernels to save its binary.
class Program {
 public:
  explicit Program(std::string_view kernel);

  /// Parts follow each other in the order of these calls.
  Program& define(std::string_view macro, std::string_view value);
  Program& define(std::string_view macro, int value);
  Program& add(const std::string_view& embedded);
  /// Text made on demand. `key` stands for everything that it depends on.
  Program& generate(std::string_view key, std::function<std::string()> text);

  Program& otherwise(Unfused unfused);
  /// Marks it as holding the caller's own code, which only a driver can compile. The first buffer among its
  /// arguments is the only one that it writes.
  Program& from_caller();

  /// What the launch does, for people. Called only if someone asks.
  Program& label(std::function<std::string()> text);

  [[nodiscard]] std::string summary() const { return label_ ? kernel_ + ": " + label_() : kernel_; }
  [[nodiscard]] const std::string& kernel() const { return kernel_; }
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] std::string source() const;
  [[nodiscard]] bool is_from_caller() const { return from_caller_; }
  /// Null unless otherwise() was called.
  [[nodiscard]] const Unfused* unfused() const { return unfused_ ? &*unfused_ : nullptr; }
  /// The same program with the part that otherwise() gave.
  [[nodiscard]] Program without_steps() const;

 private:
  /// What stands in the source for some characters of the key.
  struct Part {
    std::size_t start;
    std::size_t end;
    std::function<std::string()> text;
  };

  std::string kernel_;
  /// The kernel's name, then the source with keys in place of its parts.
  std::string key_;
  std::function<std::string()> label_;
  std::vector<Part> parts_;
  std::optional<Unfused> unfused_;
  std::size_t fused_part_ = 0;
  bool from_caller_ = false;
};

/// Kernel arguments in order. A type with `append_to(Arguments&)` may stand for several.
class Arguments {
 public:
  struct Argument {
    BufferPtr buffer;
    std::size_t size = 0;
    std::array<std::byte, 32> value{};
  };

  template <typename... Values>
  explicit Arguments(const Values&... values) {
    list_.reserve(sizeof...(values) == 1 ? 1 : usual_count);
    add(values...);
  }

  template <typename... Values>
  Arguments& add(const Values&... values) {
    (append(values), ...);
    return *this;
  }

  void append_to(Arguments& other) const {
    other.list_.insert(other.list_.end(), list_.begin(), list_.end());
  }
  [[nodiscard]] const std::vector<Argument>& list() const { return list_; }
  [[nodiscard]] std::vector<Argument>& list() { return list_; }

 private:
  static constexpr std::size_t usual_count = 18;

  template <typename T>
  void append(const T& value) {
    if constexpr (std::is_same_v<T, BufferPtr>) {
      list_.push_back({value, 0, {}});
    } else if constexpr (requires { value.append_to(*this); }) {
      value.append_to(*this);
    } else {
      static_assert(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool> &&
                    sizeof(T) <= sizeof(Argument::value));
      std::memcpy(list_.emplace_back(Argument{nullptr, sizeof(T), {}}).value.data(), &value, sizeof(T));
    }
  }

  std::vector<Argument> list_;
};

struct Grid {
  std::size_t groups = 1;
  std::size_t group_size = 1;
  std::size_t groups_down = 1;
  std::size_t group_height = 1;
};

}  // namespace pixkiln::runtime
