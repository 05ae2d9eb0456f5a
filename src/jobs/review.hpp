// The file of `scan --review`: one page of HTML that needs no other file, with the doubtful pages first.
#pragma once

#include <deque>

#include "base/files.hpp"
#include "jobs/review_card.hpp"

namespace pixkiln::jobs {

/// Throws ArgumentError unless it is the name of an HTML file.
void check_review_name(const std::filesystem::path& path);

/// The cards wait on the disk, so memory does not grow with them. Not thread-safe. Throws FileError.
class Review {
 public:
  /// If `resumed`, it starts with the cards that the file has now, except those of failures: they are tried
  /// again.
  Review(const std::filesystem::path& path, bool resumed);

  void add(const ScannedPage& page, const Previews& previews = {});
  /// All cards of another review.
  void add_review(const std::filesystem::path& other) { take_cards(other, true); }
  /// Without this nothing is left behind.
  void commit();

 private:
  struct Pile {
    explicit Pile(const std::filesystem::path& beside) : cards(beside) {}

    /// It is never committed.
    OutputFile cards;
    std::size_t count = 0;
  };

  void add_card(std::string_view line);
  void take_cards(const std::filesystem::path& other, bool with_failures);
  void write_cards(Pile& pile);

  OutputFile file_;
  /// One for each of `card_groups`.
  std::deque<Pile> piles_;
};

}  // namespace pixkiln::jobs
