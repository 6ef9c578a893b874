#include <algorithm>
#include <array>
#include <cmath>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/table_io.hpp"
#include "levelscope/study/judgements.hpp"

namespace levelscope {
namespace {

bool has_extension(const std::filesystem::path& file, std::initializer_list<std::string_view> extensions) {
  return std::ranges::find(extensions, to_lower_case(file.extension().string())) != extensions.end();
}

bool holds_triplets(const NumberArray& array) { return array.shape.size() == 2 && array.shape[1] == 3; }

/// cblearn may keep the answers apart from the questions: false or -1 where the last level was chosen.
void apply_responses(const NumberArray& responses, NumberArray& triplets, const std::string& file) {
  if (responses.values.size() != triplets.shape[0]) {
    fail("{}: '{}' has {} for {}; give one for each", file, responses.name,
         format_count(responses.values.size(), "answer"), format_count(triplets.shape[0], "triplet"));
  }
  for (std::size_t row = 0; row < responses.values.size(); ++row) {
    const double response = responses.values[row];
    if (response != 1 && response != 0 && response != -1) {
      fail("{}: '{}' holds {}; give true or 1 for the second level, and false or -1 for the third", file,
           responses.name, response);
    }
    if (response != 1) std::swap(triplets.values[3 * row + 1], triplets.values[3 * row + 2]);
  }
}

JudgementSource read_index_file(const std::filesystem::path& file) {
  std::vector<NumberArray> arrays = read_arrays(file);
  if (arrays.size() == 1) return make_judgements_from_indices(arrays.front(), file.string());
  const auto is_candidate = [](const NumberArray& array) {
    return holds_triplets(array) && array.is_integer;
  };
  if (const auto count = std::ranges::count_if(arrays, is_candidate); count != 1) {
    fail("{}: it has {} arrays of N x 3 integers; save the judgements as its only one", file.string(), count);
  }
  NumberArray& triplets = *std::ranges::find_if(arrays, is_candidate);
  for (const NumberArray& array : arrays) {
    if (array.name.starts_with("response") || array.name == "y")
      apply_responses(array, triplets, file.string());
  }
  return make_judgements_from_indices(triplets, file.string());
}

JudgementSource read_judgement_file(const std::filesystem::path& file, const Context& context) {
  if (has_extension(file, {".npy", ".npz"})) return read_index_file(file);
  Table table = read_table(file, context);
  const bool is_bare = table.names() == Texts{"column_1", "column_2", "column_3"};
  if (!is_bare) return {file.string(), std::move(table)};
  NumberArray array{.shape = {table.rows(), 3}};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const Column& column : table.columns()) array.values.push_back(column.numbers()[row]);
  }
  return make_judgements_from_indices(array, file.string());
}

Paths list_judgement_files(const std::filesystem::path& directory) {
  Paths files;
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (!is_hidden && has_extension(entry.path(), {".csv", ".tsv", ".json", ".npy", ".npz"}))
      files.push_back(entry.path());
  }
  if (files.empty())
    fail("{}: the directory has no judgements; they are .csv, .json, .npy or .npz files", directory.string());
  std::ranges::sort(files);
  return files;
}

}  // namespace

JudgementSource make_judgements_from_indices(const NumberArray& array, std::string name) {
  if (!holds_triplets(array)) {
    fail("{}: judgements are an array of N rows and 3 columns: reference, chosen, other", name);
  }
  constexpr double kMaxIndex = 1e9;
  std::array<Texts, 3> columns;
  for (std::size_t at = 0; at < array.values.size(); ++at) {
    const double index = array.values[at];
    if (!(index >= 0 && index <= kMaxIndex) || index != std::floor(index)) {
      fail("{}: row {} holds {}; levels are given by whole numbers from 0", name, at / 3 + 1, index);
    }
    columns[at % 3].push_back(std::to_string(static_cast<int>(index)));
  }
  JudgementSource source{.name = std::move(name), .has_indices = true};
  source.table.add("reference", std::move(columns[0]));
  source.table.add("chosen", std::move(columns[1]));
  source.table.add("other", std::move(columns[2]));
  return source;
}

std::vector<JudgementSource> read_judgement_files(const Paths& paths, const Context& context) {
  std::vector<JudgementSource> sources;
  for (const std::filesystem::path& path : paths) {
    std::error_code ignored;
    for (const auto& file : is_directory(path, ignored) ? list_judgement_files(path) : Paths{path}) {
      sources.push_back(read_judgement_file(file, context));
    }
  }
  return sources;
}

}  // namespace levelscope
