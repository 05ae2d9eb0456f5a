// The options of an operation or a job, as front ends see them: by name, with every value as text.
// base/declared_options.hpp makes such a table for a struct.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pixkiln {

struct Option {
  enum class Kind {
    /// true or false
    flag,
    integer,
    number,
    /// A name, in any letter case.
    choice,
    text,
    path,
    /// (1, 2, 1)
    list,
    /// ((1, 0), (0, 1))
    matrix,
    /// key=value, which adds to those before it, or (key=value, key=value).
    pairs,
    /// Text that a parser of its own reads, such as 1280x720.
    form,
  };

  /// In snake case: Python's keyword, and with dashes the command line's flag.
  std::string name;
  std::string help;
  Kind kind = Kind::text;
  /// Its path in the C++ struct, such as "picture.bob".
  std::string field{};
  /// As it would be typed. Empty if there is none to show.
  std::string default_text{};
  /// Its field is a std::optional, so leaving it out differs from any value.
  bool optional = false;
  /// Of a number, or of each number of a list or matrix.
  double minimum = std::numeric_limits<double>::lowest();
  double maximum = std::numeric_limits<double>::max();
  std::vector<std::string> choices{};
  /// Completes "and must be", where the kind does not say it.
  std::string expected{};
  /// Empty is the usual annotation for the kind.
  std::string python_type{};
  bool in_python = true;

  /// Under which the command's help lists it.
  std::string heading{};

  /// Only jobs have these.
  struct CommandLine {
    bool offered = true;
    /// Empty is the name with dashes. Otherwise a list, such as "-l,--levels".
    std::string flags{};
    /// What the help shows for the value, such as "WxH". Empty is the usual word for the kind.
    std::string placeholder{};
    /// The value may be left out, and is then this.
    std::string implied{};
    /// Replaces the option's own, where that only stands for "not given".
    std::optional<double> minimum{};
    /// The names of earlier options that cannot be given with it.
    std::vector<std::string> excludes{};
  } command_line{};

  /// Stores the value in the struct at `options`. False if the text is not of the right kind or range.
  std::function<bool(void* options, std::string_view text)> store{};
  /// The value in the struct as text, if it is out of range. Empty for kinds without a range.
  std::function<std::optional<std::string>(const void* options)> fault{};

  [[nodiscard]] bool has_range() const;
  /// A flag that is not plainly off by default also has a form with `--no-`.
  [[nodiscard]] bool has_negation() const { return kind == Kind::flag && default_text != "false"; }
  /// These two are those of `command_line`, or the usual ones.
  [[nodiscard]] std::string flags() const;
  [[nodiscard]] std::string placeholder() const;
};

std::string_view name(Option::Kind kind);

struct OptionTable {
  /// The operation or job.
  std::string name;
  /// An operation's options are keys on the command line, and a job's are flags.
  bool is_job = false;
  std::vector<Option> options{};

  /// Null if there is none.
  [[nodiscard]] const Option* find(std::string_view option) const;
  /// The option's name as the caller writes it.
  [[nodiscard]] std::string spell_name(const Option& option) const;

  /// `values` is the table's struct. Both throw an ArgumentError that names the option and what it takes.
  void set(void* values, const Option& option, std::string_view text) const;
  void check_values(const void* values) const;

  [[noreturn]] void refuse(const Option& option, std::string_view text) const;
};

/// Decimal, whatever digit it starts with. Nothing unless it lies in the range, and is whole if `whole`.
std::optional<double> read_number(std::string_view text, bool whole, double minimum, double maximum);
std::optional<bool> read_flag(std::string_view text);
/// The index among `names`, in any letter case.
std::optional<int> read_choice(std::string_view text, const std::vector<std::string>& names);

/// Splits at the commas that stand outside all parentheses and brackets.
std::vector<std::string_view> split_at_commas(std::string_view text);
/// The items of "(a, b)" or "[a, b]". Any other text is one item, or none if it is empty.
std::vector<std::string_view> read_items(std::string_view text);
std::optional<std::vector<double>> read_list(std::string_view text, bool whole, double minimum,
                                             double maximum);
/// Its rows are equally long. A plain list is one row.
std::optional<std::vector<std::vector<double>>> read_matrix(std::string_view text);
std::optional<std::vector<std::pair<std::string, std::string>>> read_pairs(std::string_view text);

std::string number_text(double value);
std::string list_text(const std::vector<double>& values);
std::string matrix_text(const std::vector<std::vector<double>>& rows);

}  // namespace pixkiln
