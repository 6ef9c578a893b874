#include "levelscope/analysis/layout.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

namespace fs = std::filesystem;

fs::path normalize_path(const fs::path& path) {
  const fs::path normal = fs::absolute(path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

/// The directories below `directory`, and itself. The reader has refused cycles of links.
void list_directories(const fs::path& directory, std::vector<fs::path>& directories) {
  constexpr int kMaxDepth = 8;
  directories.push_back(directory);
  std::error_code error;
  const auto options =
      fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator entry(directory, options, error), end; entry != end;
       entry.increment(error)) {
    if (!entry->is_directory(error)) continue;
    const bool is_hidden = entry->path().filename().string().starts_with('.');
    if (!is_hidden) directories.push_back(entry->path());
    if (is_hidden || entry.depth() >= kMaxDepth) entry.disable_recursion_pending();
  }
}

bool holds_first_sample(const fs::path& directory, const LevelSet& set) {
  if (set.levels.empty() && set.malformed_samples.empty()) return false;
  const std::string& name = set.levels.empty() ? set.malformed_samples.front().name : set.levels.front().name;
  std::error_code error;
  return std::ranges::any_of(fs::directory_iterator(directory, error), [&](const fs::directory_entry& entry) {
    return entry.path().filename().string().starts_with(name.substr(0, name.find('#')));
  });
}

/// The reader names a set by the end of its directory's path. A set that no directory fits, as one in an
/// archive, keeps its name.
Texts locate_sets(const Corpus& corpus, const Paths& paths) {
  if (paths.empty()) return {};
  fs::path root = normalize_path(paths.front());
  std::vector<fs::path> directories;
  for (const fs::path& path : paths) {
    const fs::path absolute = normalize_path(path);
    while (std::ranges::mismatch(root, absolute).in1 != root.end()) root = root.parent_path();
    if (std::error_code error; fs::is_directory(absolute, error)) list_directories(absolute, directories);
  }
  std::multimap<fs::path, const fs::path*> by_name;
  for (const fs::path& directory : directories) by_name.emplace(directory.filename(), &directory);
  Texts locations;
  for (const LevelSet& set : corpus.sets) {
    std::vector<const fs::path*> matches;
    for (auto [entry, end] = by_name.equal_range(fs::path(set.name).filename()); entry != end; ++entry) {
      if (entry->second->string().ends_with("/" + set.name)) matches.push_back(entry->second);
    }
    if (matches.size() > 1)
      std::erase_if(matches, [&](const fs::path* directory) { return !holds_first_sample(*directory, set); });
    const std::string location =
        matches.empty() ? set.name : matches.front()->lexically_relative(root).string();
    locations.push_back(location == "." ? "" : location);
  }
  return locations;
}

std::string_view get_parent(std::string_view location) {
  return location.substr(0, location.contains('/') ? location.rfind('/') : 0);
}

std::string_view get_last_part(std::string_view location) { return location.substr(location.rfind('/') + 1); }

/// Removes a last directory that is called "levels", or that all sets have.
void strip_common_endings(Texts& locations) {
  for (std::string& location : locations) {
    if (location.ends_with("/levels")) location = get_parent(location);
  }
  const auto has_common_ending = [&](const std::string& location) {
    return location.contains('/') && get_last_part(location) == get_last_part(locations.front());
  };
  while (locations.size() > 1 && std::ranges::all_of(locations, has_common_ending)) {
    for (std::string& location : locations) location = get_parent(location);
  }
}

/// What the names of the runs of one method have in common.
std::string get_run_pattern(std::string_view location) {
  std::string pattern(get_last_part(location));
  std::erase_if(pattern, [](char letter) { return letter >= '0' && letter <= '9'; });
  return pattern.size() == 1 ? "" : pattern;
}

}  // namespace

InputLayout make_input_layout(const Corpus& corpus, const Paths& paths, const Corpus& reference,
                              const Paths& reference_paths, const ReadOptions& options) {
  const auto is_one_file = [](const Paths& list) {
    std::error_code error;
    return list.size() == 1 && !fs::is_directory(list.front(), error);
  };
  return {.locations = locate_sets(corpus, paths),
          .reference_locations = locate_sets(reference, reference_paths),
          .has_single_files = is_one_file(paths) && is_one_file(reference_paths),
          .has_windows = !options.window.empty(),
          .has_rooms = !options.rooms.empty()};
}

Texts list_locations(const Corpus& corpus, const Texts& locations) {
  if (locations.size() == corpus.sets.size()) return locations;
  return Texts(std::from_range, corpus.sets | std::views::transform(&LevelSet::name));
}

std::string_view strip_level_number(std::string_view level_name) {
  return level_name.substr(0, level_name.rfind('#'));
}

std::vector<Method> list_methods(const Corpus& corpus, const InputLayout& layout, RunGrouping grouping) {
  Texts locations = list_locations(corpus, layout.locations);
  strip_common_endings(locations);
  std::map<std::string_view, std::set<std::string>> patterns;
  std::map<std::string_view, std::size_t> run_counts;
  for (const std::string& location : locations) {
    patterns[get_parent(location)].insert(get_run_pattern(location));
    ++run_counts[get_parent(location)];
  }
  const auto holds_runs = [&](std::string_view parent) {
    return !parent.empty() && patterns[parent].size() == 1;
  };
  const bool has_runs = std::ranges::any_of(
      run_counts, [&](const auto& entry) { return entry.second > 1 && holds_runs(entry.first); });

  std::vector<Method> methods;
  std::map<std::string, std::size_t> indices;
  for (std::size_t set = 0; set < locations.size(); ++set) {
    const std::string_view parent = get_parent(locations[set]);
    std::string name = corpus.sets[set].name;
    if (grouping == RunGrouping::always && !locations[set].empty()) {
      name = parent.empty() ? locations[set] : parent;
    } else if (grouping == RunGrouping::automatic && has_runs && holds_runs(parent)) {
      name = parent;
    }
    const auto [entry, is_new] = indices.try_emplace(name, methods.size());
    if (is_new) methods.push_back({name});
    methods[entry->second].sets.push_back(set);
  }
  return methods;
}

void split_sets_by_file(Corpus& corpus, InputLayout& layout) {
  if (layout.has_windows || layout.has_rooms || layout.locations.size() != corpus.sets.size()) return;
  Corpus result;
  Texts locations;
  for (std::size_t index = 0; index < corpus.sets.size(); ++index) {
    LevelSet& set = corpus.sets[index];
    const std::string& location = layout.locations[index];
    const auto get_file = [](const auto& sample) { return sample.name.substr(0, sample.name.find('#')); };
    const auto is_numbered = [](const Level& level) { return level.name.contains('#'); };
    if (location.contains('/') || set.levels.empty() || !std::ranges::all_of(set.levels, is_numbered) ||
        get_file(set.levels.front()) == get_file(set.levels.back())) {
      result.sets.push_back(std::move(set));
      locations.push_back(location);
      continue;
    }
    std::map<std::string, LevelSet> by_file;
    const auto get_part = [&](const auto& sample) -> LevelSet& {
      return by_file.try_emplace(get_file(sample), LevelSet{.name = set.name, .game = set.game})
          .first->second;
    };
    for (Level& level : set.levels) get_part(level).levels.push_back(std::move(level));
    for (MalformedSample& sample : set.malformed_samples)
      get_part(sample).malformed_samples.push_back(std::move(sample));
    for (auto& [file, part] : by_file) {
      result.sets.push_back(std::move(part));
      locations.push_back(location.empty() ? file : format_text("{}/{}", location, file));
    }
  }
  corpus = std::move(result);
  layout.locations = std::move(locations);
}

}  // namespace levelscope
