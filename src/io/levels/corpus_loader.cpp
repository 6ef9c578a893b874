#include "io/levels/corpus_loader.hpp"

#include <algorithm>
#include <exception>
#include <set>
#include <utility>

#include "io/text/grid_extractor.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

constexpr std::size_t kMaxSkippedNamed = 20;
constexpr std::size_t kMaxBadNamed = 200;
/// How much is read again at a time, in parallel. A heavier file is streamed alone.
constexpr std::size_t kWaveWeight = 16 * kMebibyte;

std::string join_first_items(std::vector<std::string> items, std::size_t max_count,
                             std::string_view separator) {
  if (items.size() > max_count) {
    const std::size_t rest = items.size() - max_count;
    items.resize(max_count);
    items.push_back(format_text("and {} more", rest));
  }
  return join(items, separator);
}

std::string get_source_label(const LevelSource& source) {
  const auto* set = std::get_if<MemorySet>(&source);
  return set ? set->name : std::get<std::filesystem::path>(source).string();
}

/// Gives a.txt and a.json, both levels, their extensions as part of their names.
void disambiguate_names(Directory& directory, DirectoryScan& scan) {
  if (directory.origin == Directory::Origin::memory) return;
  const auto get_name = [&](const FileScan& file) { return directory.entries[file.entry].level_name(); };
  std::set<FileScan*> clashing;
  for (std::size_t file = 1; file < scan.files.size(); ++file) {
    if (get_name(scan.files[file - 1]) != get_name(scan.files[file])) continue;
    clashing.insert({&scan.files[file - 1], &scan.files[file]});
  }
  if (clashing.empty()) return;
  for (FileScan* file : clashing) {
    directory.entries[file->entry].named_in_full = true;
    file->levels.clear();  // They get their names when they are read again.
  }
  std::ranges::sort(scan.files, {}, get_name);
}

void append_skipped_files(const Directory& directory, const DirectoryScan& scan,
                          std::vector<std::string>& skipped) {
  for (const FileProblem& file : scan.skipped)
    skipped.push_back(format_text("{} ({})", directory.get_path(directory.entries[file.entry]), file.text));
}

/// The level with each cell as a square of `factor` cells.
Level enlarge_level(Level level, int factor) {
  std::vector<std::uint16_t> cells;
  cells.reserve(level.cells.size() * factor * factor);
  for (int row = 0; row < level.height * factor; ++row) {
    for (int column = 0; column < level.width * factor; ++column) {
      cells.push_back(level.cells[level.index(column / factor, row / factor)]);
    }
  }
  level.cells = std::move(cells);
  level.width *= factor;
  level.height *= factor;
  return level;
}

/// An image's level at its set's size of tile, and in the game's symbols where it has the game's colours.
Level resolve_tile_size(RawLevel&& raw, int tile_size, const Game& game) {
  std::vector<Symbol> symbols = raw.level.symbols;
  for (Symbol& symbol : symbols) symbol = get_symbol_of_color(game, symbol).value_or(symbol);
  return replace_symbols(enlarge_level(std::move(raw.level), raw.tile_size / tile_size), symbols);
}

/// Carries what the caller throws past the readers, which would blame their file for it.
struct CallerFailure {
  std::exception_ptr exception;
};

}  // namespace

CorpusLoader::CorpusLoader(std::vector<LevelSource> sources, const LoadSettings& settings,
                           const ReadOptions& options, const Context& context)
    : context_(context), skip_bad_(options.skip_bad), splitter_(options) {
  if (settings.first_reference == 0) fail("no levels were given; name a file or a directory");
  if (options.tile_size < 0) fail("`tile_size=` is {}; it must be at least 1", options.tile_size);
  std::vector<std::string> arguments;
  arguments.reserve(sources.size());
  for (const LevelSource& source : sources) arguments.push_back(get_source_label(source));
  const GameChoice choice(options, arguments);
  for (std::size_t argument = 0; argument < sources.size(); ++argument) {
    for (Directory& directory : discover(std::move(sources[argument]))) {
      directory.argument = argument;
      directory.options = {options.layers, options.tile_size,  choice.find_named_game(directory),
                           options.strict, options.join_world, settings.collects_hints};
      directories_.push_back(std::move(directory));
    }
  }

  const auto scan = [&] {
    scans_.clear();
    scans_ = scan_directories(directories_, choice.names_game_of_colors(), settings.max_kept_weight, context);
    require_levels(arguments);
    for (std::size_t index = 0; index < directories_.size(); ++index)
      disambiguate_names(directories_[index], scans_[index]);
  };
  scan();
  choose_sets(settings.first_reference);
  // What a map holds depends on the other maps' tile sets and on the game.
  const bool is_renumbered = share_tile_numbering();
  if (resolve_games(choice) || is_renumbered) scan();
  if (options.join_world && std::ranges::none_of(scans_, &DirectoryScan::has_world))
    fail("`join_world=` needs an LDtk project or a Tiled .world file, and the paths have none");
  report_files();
  report_symbols();
}

/// Tiled's ids hold only within one map. Where maps disagree, all get the numbering of the first, as far as
/// later ones extend it. Returns whether they do.
bool CorpusLoader::share_tile_numbering() {
  TileSets shared;
  bool has_conflict = false;
  for (const DirectoryScan& scan : scans_) {
    for (const TileSets& numbering : scan.tile_sets) {
      if (std::ranges::includes(numbering, shared)) {
        shared = numbering;
      } else {
        has_conflict |= !std::ranges::includes(shared, numbering);
      }
    }
  }
  if (!has_conflict) return false;
  Texts ranges;
  for (const auto& [first_id, key] : shared) ranges.push_back(format_text("{} from {}", key, first_id));
  context_.log_message(
      format_text("the maps number their tile sets differently, so all are read with the ids of the first: "
                  "{}; the tiles of other tile sets are spelled NAME:ID",
                  join_first_items(ranges, kMaxSkippedNamed, ", ")));
  for (Directory& directory : directories_) directory.options.tile_numbering = shared;
  return true;
}

/// Returns whether some map was read without the game that it turns out to have.
bool CorpusLoader::resolve_games(const GameChoice& choice) {
  std::vector<SetSymbols> symbols;
  symbols.reserve(sets_.size());
  for (const Set& set : sets_) {
    const Directory& directory = directories_[set.directory];
    symbols.push_back({set.name, directory.argument, &scans_[set.directory].histogram, directory.game});
  }
  const std::vector<GamePtr> games = choice.resolve_games(symbols, context_);
  bool has_stale_maps = false;
  for (std::size_t index = 0; index < sets_.size(); ++index) {
    sets_[index].game = games[index];
    GamePtr& parsed_as = directories_[sets_[index].directory].options.game;
    if (!get_scan(sets_[index]).has_maps || parsed_as == games[index] ||
        (!parsed_as && games[index]->kinds.empty()))
      continue;
    parsed_as = games[index];
    has_stale_maps = true;
  }
  return has_stale_maps;
}

std::vector<std::string> CorpusLoader::list_bad_samples() const {
  std::vector<std::string> messages;
  for (std::size_t index = 0; index < directories_.size(); ++index) {
    if (!directories_[index].problem.empty()) messages.push_back(directories_[index].problem);
    for (const BadSample& bad : scans_[index].bad) messages.push_back(bad.sample.reason);
  }
  return messages;
}

void CorpusLoader::require_levels(const std::vector<std::string>& arguments) const {
  const std::vector<std::string> bad = list_bad_samples();
  const bool has_levels =
      std::ranges::any_of(scans_, [](const DirectoryScan& scan) { return !scan.files.empty(); });
  if (bad.size() == 1 && !has_levels) throw Error(bad.front());
  if (bad.size() == 1 && !skip_bad_) fail("{} (`skip_bad=` continues without it)", bad.front());
  if (!bad.empty() && (!skip_bad_ || !has_levels)) {
    fail("{} samples or files cannot be read{}:\n  {}", format_thousands(bad.size()),
         has_levels ? " (`skip_bad=` continues without them)" : ", and no levels are left",
         join_first_items(bad, kMaxBadNamed, "\n  "));
  }
  for (std::size_t argument = 0; argument < arguments.size(); ++argument) {
    std::vector<std::string> skipped;
    bool has_samples = false;
    for (std::size_t index = 0; index < directories_.size(); ++index) {
      if (directories_[index].argument != argument) continue;
      has_samples |= !scans_[index].files.empty() || !scans_[index].bad.empty();
      append_skipped_files(directories_[index], scans_[index], skipped);
    }
    if (!has_samples) {
      fail("{}: there are no levels in it{}; `levelscope list formats` shows what is read",
           arguments[argument],
           skipped.empty() ? "" : ", only " + join_first_items(skipped, kMaxSkippedNamed, ", "));
    }
  }
}

void CorpusLoader::report_files() const {
  std::vector<std::string> bad = list_bad_samples();
  for (std::size_t index = 0; index < std::min(bad.size(), kMaxBadNamed); ++index)
    context_.log_message("skipped the bad input " + bad[index]);
  if (bad.size() > kMaxBadNamed)
    context_.log_message(
        format_text("skipped {}", format_count(bad.size() - kMaxBadNamed, "more bad sample")));
  std::vector<std::string> skipped;
  Diagnostics diagnostics;
  std::size_t dropped_line_count = 0;
  for (const DirectoryScan& scan : scans_) dropped_line_count += scan.dropped_line_count;
  for (std::size_t index = 0; index < directories_.size(); ++index) {
    const Directory& directory = directories_[index];
    const DirectoryScan& scan = scans_[index];
    append_skipped_files(directory, scan, skipped);
    if (const std::vector<std::uint32_t>& entries = scan.entries_with_dropped_lines; !entries.empty()) {
      diagnostics.add(
          format_text("dropped {} of text outside the grids", format_count(dropped_line_count, "line")),
          directory.get_path(directory.entries[entries.front()]), entries.size());
    }
    const bool has_subdirectory =
        index + 1 < directories_.size() && directories_[index + 1].prefix.starts_with(directory.prefix);
    if (directory.entries.empty() && !has_subdirectory && directory.problem.empty())
      diagnostics.add("the directory is empty, so it is no set", directory.prefix);
    diagnostics.add(scan.diagnostics);
  }
  if (!skipped.empty()) {
    context_.log_message(format_text("skipped {} without levels: {}", format_count(skipped.size(), "file"),
                                     join_first_items(skipped, kMaxSkippedNamed, ", ")));
  }
  diagnostics.send(context_, "file");
}

void CorpusLoader::report_symbols() const {
  std::vector<std::pair<GamePtr, SymbolHistogram>> by_game;
  for (const Set& set : sets_) {
    auto entry = std::ranges::find(by_game, set.game, &std::pair<GamePtr, SymbolHistogram>::first);
    if (entry == by_game.end()) entry = by_game.emplace(entry, set.game, SymbolHistogram());
    entry->second.add(get_scan(set).histogram);
  }
  for (const auto& [game, histogram] : by_game) note_unknown_symbols(*game, histogram, context_);
}

void CorpusLoader::choose_sets(std::size_t first_reference) {
  std::vector<const Directory*> with_samples;
  for (std::size_t index = 0; index < directories_.size(); ++index) {
    // A run whose samples are all malformed still counts against its generator.
    const bool is_malformed_run =
        !scans_[index].bad.empty() && directories_[index].argument < first_reference;
    if (!scans_[index].files.empty() || is_malformed_run) with_samples.push_back(&directories_[index]);
  }
  const std::vector<std::string> names = make_set_names(with_samples);
  std::set<std::pair<std::string_view, bool>> seen;  // A directory that two paths lead to is one set.
  for (std::size_t set = 0; set < names.size(); ++set) {
    const bool is_reference = with_samples[set]->argument >= first_reference;
    if (!seen.emplace(names[set], is_reference).second) continue;
    sets_.push_back({.name = escape_invalid_bytes(names[set]),
                     .is_reference = is_reference,
                     .directory = static_cast<std::size_t>(with_samples[set] - directories_.data())});
  }
  if (std::ranges::all_of(sets_,
                          [&](const Set& set) { return set.is_reference || get_scan(set).files.empty(); }))
    fail("no levels are left without the bad samples");
  std::ranges::stable_sort(sets_, {}, [&](const Set& set) {
    return directories_[set.directory].origin == Directory::Origin::memory ? "" : std::string_view(set.name);
  });
}

void CorpusLoader::stream_set(const Set& set, const Emit& use) {
  const Directory& directory = directories_[set.directory];
  std::vector<FileScan>& files = scans_[set.directory].files;
  const auto parse = [&](const FileScan& file, const Emit& emit) {
    parse_entry(directory, directory.entries[file.entry], [&](RawLevel&& raw) {
      if (!raw.is_malformed()) emit(std::move(raw));
    });
  };
  const auto stream = [&](const FileScan& file) {
    try {
      parse(file, [&](RawLevel&& raw) {
        try {
          use(std::move(raw));
        } catch (...) {
          throw CallerFailure{std::current_exception()};
        }
      });
    } catch (const CallerFailure& failure) {
      std::rethrow_exception(failure.exception);
    }
  };
  const auto read_wave = [&](std::size_t first) {
    std::size_t end = first;
    for (std::size_t weight = 0; end < files.size() && (weight += files[end].weight) <= kWaveWeight;) ++end;
    parallel_for(context_, end - first, [&](std::size_t offset) {
      FileScan& file = files[first + offset];
      if (file.levels.empty()) parse(file, [&](RawLevel&& raw) { file.levels.push_back(std::move(raw)); });
    });
  };
  for (std::size_t index = 0; index < files.size(); ++index) {
    FileScan& file = files[index];
    if (file.levels.empty() && file.weight > kWaveWeight) {
      stream(file);
      continue;
    }
    if (file.levels.empty()) read_wave(index);
    for (RawLevel& raw : std::exchange(file.levels, {})) use(std::move(raw));
  }
}

Level CorpusLoader::finish_level(RawLevel&& raw, const Set& set, Diagnostics& diagnostics) const {
  const ParseOptions& options = directories_[set.directory].options;
  const auto add_diagnostic = [&](const std::string& text) {
    diagnostics.add(text, set.name + "/" + raw.level.name);
  };
  if (const auto padding = fill_short_rows(raw, *set.game)) {
    if (options.is_strict)
      fail("{}/{}: some rows end in spaces, which {} lacks; `strict=` refuses padding", set.name,
           raw.level.name, set.game->name);
    add_diagnostic(format_text("short rows were padded with {}", quote_symbol(*padding)));
  }
  if (raw.tile_size > 0) {
    const int tile_size = get_scan(set).tile_size;
    if (tile_size > 1 && options.tile_size == 0)
      add_diagnostic(
          format_text("read a tile from each block of {0} x {0} pixels (`tile_size=` sets it)", tile_size));
    return resolve_tile_size(std::move(raw), tile_size, *set.game);
  }
  const SymbolHistogram& histogram = get_scan(set).histogram;
  if (!histogram.has("{") || !histogram.has("}") || !get_symbol_of_marker(*set.game, "{"))
    return std::move(raw.level);
  add_diagnostic("read '{' and '}' as the start and the goal");
  std::vector<Symbol> symbols = raw.level.symbols;
  for (Symbol& symbol : symbols) symbol = get_symbol_of_marker(*set.game, symbol).value_or(symbol);
  return replace_symbols(std::move(raw.level), symbols);
}

void CorpusLoader::stream_levels(const std::function<void(const Set&, Level&&)>& use) {
  Diagnostics diagnostics;
  std::size_t void_pieces = 0;
  bool has_levels = false;
  for (const Set& set : sets_) {
    const std::function<void(Level&&)> pass_on = [&](Level&& level) {
      has_levels |= !set.is_reference;
      use(set, std::move(level));
    };
    stream_set(set, [&](RawLevel&& raw) {
      void_pieces += splitter_.cut(finish_level(std::move(raw), set, diagnostics), *set.game, pass_on);
    });
  }
  diagnostics.send(context_, "level");
  if (void_pieces > 0)
    context_.log_message(format_text("left out {} of nothing but void", format_count(void_pieces, "piece")));
  if (!has_levels) fail("no levels are left: all are bad or void");
}

}  // namespace levelscope::io
