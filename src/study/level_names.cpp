// Which levels the names and indices of judgements mean.

#include <unordered_map>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/level_names.hpp"
#include "levelscope/study/judgements.hpp"

namespace levelscope {
namespace {

/// The levels that are called by the indices, as 7 or 007; none unless each index has just one.
std::vector<LevelRef> levels_numbered(const Texts& indices, const std::vector<LevelRef>& all) {
  std::unordered_multimap<std::string_view, LevelRef> by_number;
  for (const LevelRef& level : all) {
    std::string_view name = level.level->name;
    while (name.size() > 1 && name.front() == '0') name.remove_prefix(1);
    by_number.emplace(name, level);
  }
  std::vector<LevelRef> levels;
  for (const std::string& index : indices) {
    if (by_number.count(index) != 1) return {};
    levels.push_back(by_number.find(index)->second);
  }
  return levels;
}

std::vector<LevelRef> select_levels(const Texts& indices, const Corpus& corpus) {
  const std::vector<LevelRef> all = corpus.levels();
  std::vector<LevelRef> levels = levels_numbered(indices, all);
  if (!levels.empty()) return levels;
  if (std::stoul(indices.back()) + 1 != all.size()) {
    fail(
        "the judgements' indices run to {}, but there are {}; "
        "give just the study's levels, counted from 0 in order of name",
        indices.back(), format_count(all.size(), "level"));
  }
  levels.reserve(indices.size());
  for (const std::string& index : indices) levels.push_back(all[std::stoul(index)]);
  return levels;
}

}  // namespace

std::vector<LevelRef> find_levels_by_name(const Texts& names, const Corpus& corpus) {
  const std::vector<LevelRef> all = corpus.levels();
  const LevelFinder finder(all);
  std::vector<LevelRef> levels;
  for (const std::string& name : names) {
    const std::vector<std::size_t> found = finder.find(name).levels;
    if (found.empty()) {
      fail("none of the {} given is called '{}'; name a level by its file, or as set/level",
           format_count(corpus.size(), "level"), name);
    }
    if (found.size() > 1) {
      fail("'{}' could mean {} or {}; write it as set/level, or give only its set", name,
           all[found[0]].full_name(), all[found[1]].full_name());
    }
    levels.push_back(all[found.front()]);
  }
  return levels;
}

std::vector<LevelRef> get_levels(const Condition& condition, const Corpus& corpus) {
  if (condition.has_indices) return select_levels(condition.levels, corpus);
  std::vector<LevelRef> levels = find_levels_by_name(condition.levels, corpus);
  std::unordered_map<const Level*, std::size_t> first_spelling;
  for (std::size_t index = 0; index < levels.size(); ++index) {
    const auto [first, is_new] = first_spelling.try_emplace(levels[index].level, index);
    if (!is_new) {
      fail("the judgements call one level both '{}' and '{}'; spell it one way",
           condition.levels[first->second], condition.levels[index]);
    }
  }
  return levels;
}

}  // namespace levelscope
