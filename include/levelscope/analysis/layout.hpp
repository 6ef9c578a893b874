#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "levelscope/io/read_levels.hpp"

// Where the sets were read from, which says what is a run of which method and what is the old version of
// what.
namespace levelscope {

struct InputLayout {
  /// By set: its directory, relative to the paths that were read. If empty, the sets' names are used.
  Texts locations;
  Texts reference_locations;
  bool has_single_files = false;  ///< The corpus and the reference are one file each.
  /// The levels "a#1", "a#2"... are windows or rooms that the reader cut from "a". Windows overlap, so they
  /// are not independent.
  bool has_windows = false;
  bool has_rooms = false;
};

InputLayout make_input_layout(const Corpus& corpus, const Paths& paths, const Corpus& reference,
                              const Paths& reference_paths, const ReadOptions& options);

/// `locations`, or else the sets' names.
Texts list_locations(const Corpus& corpus, const Texts& locations);

/// "a" for the level "a#2".
std::string_view strip_level_number(std::string_view level_name);

struct Method {
  std::string name;
  std::vector<std::size_t> sets;  ///< Its runs, as indices.
};

/// When the sets in one directory are the runs of one method.
enum class RunGrouping {
  automatic,  ///< If their names differ only in numbers, as "seed1" and "seed2" do, or are single letters.
  always,
  never,
};

/// A set that is no run is a method of its own.
std::vector<Method> list_methods(const Corpus& corpus, const InputLayout& layout, RunGrouping grouping);

/// Where a method or the top directory is a directory of files with several levels each, makes each file a
/// set of the same name, one directory deeper.
void split_sets_by_file(Corpus& corpus, InputLayout& layout);

}  // namespace levelscope
