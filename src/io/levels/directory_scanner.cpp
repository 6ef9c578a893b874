#include "io/levels/directory_scanner.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <set>

#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

template <typename Item>
void move_to_end(std::vector<Item>& from, std::vector<Item>& to) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
  from = std::vector<Item>();
}

void add_tile_sets(std::vector<TileSets>& later, std::vector<TileSets>& all) {
  for (TileSets& numbering : later) {
    if (!std::ranges::contains(all, numbering)) all.push_back(std::move(numbering));
  }
}

void merge_into(DirectoryScan& whole, DirectoryScan& later) {
  move_to_end(later.files, whole.files);
  move_to_end(later.bad, whole.bad);
  move_to_end(later.skipped, whole.skipped);
  move_to_end(later.tile_hints, whole.tile_hints);
  move_to_end(later.world_members, whole.world_members);
  move_to_end(later.entries_with_dropped_lines, whole.entries_with_dropped_lines);
  add_tile_sets(later.tile_sets, whole.tile_sets);
  for (const FieldType& type : later.field_types)
    merge_field_type(whole.field_types, type.name, type.is_numeric);
  whole.histogram.add(later.histogram);
  whole.diagnostics.add(later.diagnostics);
  whole.dropped_line_count += later.dropped_line_count;
  whole.tile_size = std::gcd(whole.tile_size, later.tile_size);
  whole.has_maps |= later.has_maps;
  whole.has_world |= later.has_world;
}

/// The order in which the files of directories are read. Whether those of a phase are levels depends on the
/// earlier phases.
enum class ScanPhase { worlds, known_formats, other_extensions, images };

ScanPhase get_scan_phase(const Directory& directory, const Entry& entry) {
  if (directory.origin != Directory::Origin::directory || entry.file_name.ends_with(".txt"))
    return ScanPhase::known_formats;
  const FileKind kind = get_file_kind(entry.file_name);
  if (kind.reader == read_tiled_world) return ScanPhase::worlds;
  if (to_lower_case(entry.file_name).ends_with(".png")) return ScanPhase::images;
  return kind.is_secondary ? ScanPhase::other_extensions : ScanPhase::known_formats;
}

std::string normalize_path(const std::string& path) {
  return std::filesystem::path(path).lexically_normal().string();
}

/// The name without its number or hash: "sample_.txt" for "sample_12.txt".
std::string get_name_pattern(std::string_view name) {
  std::string pattern;
  while (!name.empty()) {
    const std::string_view run =
        name.substr(0, std::max<std::size_t>(name.find_first_not_of("0123456789abcdef"), 1));
    const bool is_hash = run.size() >= 4 && run.find_first_of("0123456789") != std::string_view::npos;
    for (const char byte : is_hash ? "" : run) {
      if (byte < '0' || byte > '9') pattern += byte;
    }
    name.remove_prefix(run.size());
  }
  return pattern;
}

/// A file without a grid that is named like the levels beside it is a failed sample, such as a refusal.
void find_failed_samples(const Directory& directory, DirectoryScan& scan) {
  const auto lacks_grid = [](const FileProblem& file) {
    return file.text.contains(" without a") || file.text == "an empty file";
  };
  if (std::ranges::none_of(scan.skipped, lacks_grid)) return;
  std::set<std::string> patterns;
  for (const FileScan& file : scan.files)
    patterns.insert(get_name_pattern(directory.entries[file.entry].file_name));
  std::erase_if(scan.skipped, [&](const FileProblem& file) {
    const Entry& entry = directory.entries[file.entry];
    if (!lacks_grid(file) || scan.has_maps || !patterns.contains(get_name_pattern(entry.file_name)))
      return false;
    scan.bad.push_back({file.entry,
                        {escape_invalid_bytes(entry.level_name()),
                         format_text("{}: not a level but {}", directory.get_path(entry), file.text)}});
    return true;
  });
}

/// Among files of extensions that no format has, one that cannot be read is bad only beside levels of its
/// extension.
void forgive_other_extensions(const Directory& directory, DirectoryScan& scan) {
  const auto get_extension = [&](std::uint32_t entry) {
    const std::string_view name = directory.entries[entry].file_name;
    return name.substr(get_file_stem(name).size());
  };
  std::set<std::string_view> extensions;
  for (const FileScan& file : scan.files) extensions.insert(get_extension(file.entry));
  std::erase_if(scan.bad, [&](const BadSample& bad) {
    if (extensions.contains(get_extension(bad.entry))) return false;
    if (scan.skipped.empty() || scan.skipped.back().entry != bad.entry)
      scan.skipped.push_back({bad.entry, bad.sample.reason.substr(bad.sample.reason.find(": ") + 2)});
    return true;
  });
}

class DirectoryScanner {
 public:
  DirectoryScanner(const std::vector<Directory>& directories, std::size_t max_kept_weight,
                   const Context& context)
      : directories_(directories),
        max_kept_weight_(max_kept_weight),
        context_(context),
        scans_(directories.size()) {
    for (const Directory& directory : directories) {
      std::vector<ScanPhase>& phases = phases_.emplace_back();
      for (const Entry& entry : directory.entries) phases.push_back(get_scan_phase(directory, entry));
    }
  }

  std::vector<DirectoryScan> scan(bool mix_images) {
    read_entries(ScanPhase::worlds, [](std::size_t, const Entry&) { return ""; });
    std::set<std::string> world_members;
    for (const DirectoryScan& scan : scans_) world_members.insert_range(scan.world_members);
    read_entries(ScanPhase::known_formats, [&](std::size_t index, const Entry& entry) {
      return !world_members.empty() &&
                     world_members.contains(normalize_path(directories_[index].get_path(entry)))
                 ? "a map that is read through its world"
                 : "";
    });
    const std::vector<bool> has_levels = find_levels_in_or_below();
    read_entries(ScanPhase::other_extensions, [&](std::size_t index, const Entry&) {
      return has_levels[index] ? "of another extension than the levels" : "";
    });
    for (std::size_t index = 0; index < directories_.size(); ++index) {
      if (!has_levels[index]) forgive_other_extensions(directories_[index], scans_[index]);
    }
    const std::set<const Directory*> illustrated = find_directories_beside_levels(mix_images);
    read_entries(ScanPhase::images, [&](std::size_t index, const Entry&) {
      return illustrated.contains(&directories_[index]) ? "an image beside levels" : "";
    });
    for (std::size_t index = 0; index < directories_.size(); ++index) {
      find_failed_samples(directories_[index], scans_[index]);
      if (!std::ranges::is_sorted(scans_[index].files, {}, &FileScan::entry))
        std::ranges::sort(scans_[index].files, {}, &FileScan::entry);
      std::ranges::stable_sort(scans_[index].bad, {}, &BadSample::entry);
    }
    return std::move(scans_);
  }

 private:
  /// Some files of one directory. Their results are merged in order, so they do not depend on the threads.
  struct Task {
    std::size_t directory;
    std::vector<std::uint32_t> entries;
    DirectoryScan result;
  };

  /// By directory. A directory's subdirectories follow it.
  [[nodiscard]] std::vector<bool> find_levels_in_or_below() const {
    std::vector<bool> has_levels(directories_.size());
    const Directory* next_with_levels = nullptr;
    for (std::size_t index = directories_.size(); index-- > 0;) {
      if (!scans_[index].files.empty() || !scans_[index].bad.empty()) next_with_levels = &directories_[index];
      has_levels[index] = next_with_levels != nullptr &&
                          next_with_levels->argument == directories_[index].argument &&
                          next_with_levels->prefix.starts_with(directories_[index].prefix);
    }
    return has_levels;
  }

  /// The directories whose images are taken for screenshots.
  [[nodiscard]] std::set<const Directory*> find_directories_beside_levels(bool mix_images) const {
    std::set<std::size_t> arguments_with_levels;
    std::set<std::string_view> prefixes_with_levels;
    for (std::size_t index = 0; index < directories_.size(); ++index) {
      if (directories_[index].origin != Directory::Origin::directory) continue;
      if (scans_[index].files.empty() && scans_[index].bad.empty()) continue;
      arguments_with_levels.insert(directories_[index].argument);
      prefixes_with_levels.insert(directories_[index].prefix);
    }
    std::set<const Directory*> beside;
    for (const Directory& directory : directories_) {
      if (!arguments_with_levels.contains(directory.argument)) continue;
      const std::string_view prefix = directory.prefix;
      const std::string_view parent = prefix.substr(0, prefix.rfind('/', prefix.size() - 2) + 1);
      const std::string name = to_lower_case(directory.parts.back());
      if (!mix_images || prefixes_with_levels.contains(prefix) || prefixes_with_levels.contains(parent) ||
          name.starts_with("screenshot") || name.starts_with("render") || name.starts_with("preview")) {
        beside.insert(&directory);
      }
    }
    return beside;
  }

  /// `get_skip_reason` gives what a file is if it is not to be read, and else an empty string.
  void read_entries(ScanPhase phase,
                    const std::function<std::string_view(std::size_t, const Entry&)>& get_skip_reason) {
    std::vector<Task> tasks;
    for (std::size_t index = 0; index < directories_.size(); ++index) {
      const Directory& directory = directories_[index];
      // Batch size is entry_count / 16, clamped to [1, 512], to limit task overhead.
      const std::size_t batch_size = std::clamp<std::size_t>(directory.entries.size() / 16, 1, 512);
      for (std::uint32_t entry = 0; entry < directory.entries.size(); ++entry) {
        if (phases_[index][entry] != phase) continue;
        if (const std::string_view reason = get_skip_reason(index, directory.entries[entry]);
            !reason.empty()) {
          scans_[index].skipped.push_back({entry, std::string(reason)});
          continue;
        }
        if (tasks.empty() || tasks.back().directory != index || tasks.back().entries.size() == batch_size) {
          tasks.push_back({.directory = index});
        }
        tasks.back().entries.push_back(entry);
      }
    }
    if (tasks.empty()) return;
    const auto run_task = [&](std::size_t index) {
      Task& task = tasks[index];
      task.result.files.reserve(task.entries.size());
      const Directory& directory = directories_[task.directory];
      std::optional<InputDescriptor> open_directory;
      if (directory.origin == Directory::Origin::directory && !directory.archive)
        prefix_errors_with_file(directory.prefix, [&] { open_directory.emplace(directory.prefix); });
      for (const std::uint32_t entry : task.entries)
        read_entry(directory, open_directory ? &*open_directory : nullptr, entry, task.result);
    };
    parallel_for(context_, tasks.size(), run_task, "reading");
    for (Task& task : tasks) merge_into(scans_[task.directory], task.result);
  }

  void read_entry(const Directory& directory, const InputDescriptor* open_directory, std::uint32_t index,
                  DirectoryScan& result) {
    const Entry& entry = directory.entries[index];
    const std::function<std::string()> path = [&] { return directory.get_path(entry); };
    FileScan file{.entry = index};
    // Nothing of a file counts until all of it has been read.
    SymbolHistogram histogram;
    FileDiagnostics diagnostics;
    std::vector<BadSample> bad;
    std::vector<FieldType> field_types;
    int tile_size = result.tile_size;
    const auto take = [&](RawLevel&& raw) {
      if (raw.is_malformed())
        return bad.push_back({index, describe_malformed_sample(std::move(raw), path(), entry)});
      if (raw.counts.empty()) raw.counts = count_symbols(raw.level);
      histogram.add(raw, path, result.histogram);
      raw.counts = std::vector<std::size_t>();
      for (const LevelField& field : raw.level.fields)
        merge_field_type(field_types, field.name, std::holds_alternative<double>(field.value));
      tile_size = std::gcd(tile_size, raw.tile_size);
      keep(std::move(raw), file);
    };
    try {
      diagnostics = parse_entry(directory, entry, take, open_directory);
    } catch (const NotALevel& other) {
      if (directory.origin == Directory::Origin::directory)
        return result.skipped.push_back({index, other.what()});
      return result.bad.push_back({index,
                                   {escape_invalid_bytes(entry.level_name()),
                                    format_text("{}: not a level but {}", path(), other.what())}});
    } catch (const Error& error) {
      return result.bad.push_back({index, {escape_invalid_bytes(entry.level_name()), error.what()}});
    }
    move_to_end(bad, result.bad);
    if (file.weight == 0) return;
    result.files.push_back(std::move(file));
    result.histogram.add(histogram);
    result.tile_size = tile_size;
    for (const FieldType& type : field_types)
      merge_field_type(result.field_types, type.name, type.is_numeric);
    add_diagnostics(directory, index, diagnostics, result);
  }

  static MalformedSample describe_malformed_sample(RawLevel&& raw, const std::string& path,
                                                   const Entry& entry) {
    const std::string line = raw.first_line > 0 ? format_text(":{}", raw.first_line) : "";
    const std::string name = raw.level.name == entry.level_name() ? "" : raw.level.name + ": ";
    return {std::move(raw.level.name), format_text("{}{}: {}{}", path, line, name, raw.problem),
            std::move(raw.level.fields)};
  }

  static void add_diagnostics(const Directory& directory, std::uint32_t entry, FileDiagnostics& diagnostics,
                              DirectoryScan& result) {
    if (!diagnostics.game.empty()) result.histogram.add_format_of(diagnostics.game);
    if (diagnostics.has_editor_ids) result.histogram.add_editor_ids();
    for (const std::string& text : diagnostics.texts)
      result.diagnostics.add(text, directory.get_path(directory.entries[entry]));
    for (const std::string& member : diagnostics.world_members)
      result.world_members.push_back(normalize_path(directory.prefix + member));
    if (diagnostics.dropped_line_count > 0) result.entries_with_dropped_lines.push_back(entry);
    result.dropped_line_count += diagnostics.dropped_line_count;
    if (diagnostics.has_editor_ids) add_tile_sets(diagnostics.tile_sets, result.tile_sets);
    move_to_end(diagnostics.tile_hints, result.tile_hints);
    result.has_maps |= diagnostics.is_map;
    result.has_world |= diagnostics.is_world;
  }

  /// A file's levels are kept all or none.
  void keep(RawLevel&& raw, FileScan& file) {
    const std::size_t weight = get_weight(raw.level);
    file.weight += weight;
    if (spent_.fetch_add(weight, std::memory_order_relaxed) + weight <= max_kept_weight_) {
      file.levels.push_back(std::move(raw));
    } else {
      file.levels = std::vector<RawLevel>();
    }
  }

  const std::vector<Directory>& directories_;
  std::vector<std::vector<ScanPhase>> phases_;  ///< By directory and entry.
  std::size_t max_kept_weight_;
  const Context& context_;
  std::vector<DirectoryScan> scans_;
  std::atomic<std::size_t> spent_ = 0;
};

}  // namespace

std::size_t get_weight(const Level& level) {
  std::size_t weight = 2 * sizeof(RawLevel) + level.symbols.capacity() * sizeof(Symbol) +
                       level.cells.size() * sizeof(std::uint16_t) +
                       level.padded_cells.size() * sizeof(std::uint32_t);
  for (const LevelField& field : level.fields) {
    const auto* text = std::get_if<std::string>(&field.value);
    weight += sizeof field + (text != nullptr ? text->size() : 0);
  }
  return weight;
}

std::vector<DirectoryScan> scan_directories(const std::vector<Directory>& directories, bool mix_images,
                                            std::size_t max_kept_weight, const Context& context) {
  return DirectoryScanner(directories, max_kept_weight, context).scan(mix_images);
}

}  // namespace levelscope::io
