#include <algorithm>

#include "io/levels/file_discovery.hpp"
#include "io/limits.hpp"

namespace levelscope::io {
namespace {

namespace fs = std::filesystem;

ByteStream open_in_directory(const Directory& directory, const std::string& relative) {
  if (!directory.archive) return ByteStream::open(directory.prefix + relative);
  const fs::path inside = directory.prefix.substr(directory.archive_prefix_size) + relative;
  const auto file = directory.archive->find(inside.lexically_normal().generic_string());
  if (file == directory.archive->end()) fail("the archive has no such file");
  if (!file->second) throw NotALevel("a link to no file of the archive");
  return ByteStream(*file->second);
}

bool leads_up(const fs::path& path) { return path.empty() || *path.begin() == ".."; }

ByteStream open_relative_path(const Directory& directory, std::string_view path, bool may_leave_tree) {
  const fs::path relative = fs::path(path).lexically_normal();
  bool leaves_tree = leads_up(relative);
  const bool is_reachable = !relative.is_absolute() && directory.origin != Directory::Origin::memory;
  if (is_reachable && (may_leave_tree || !leaves_tree) && !directory.archive) {  // Links count too.
    std::error_code error;
    const fs::path root = fs::canonical(directory.prefix + ".", error);
    const fs::path target = fs::canonical(root / relative, error);
    if (error || !fs::is_regular_file(target, error)) fail("there is no such file");
    leaves_tree = leads_up(target.lexically_relative(root));
  }
  if (!is_reachable || (leaves_tree && !may_leave_tree))
    fail("the path leads out of the map's directory, so it is not followed; move the file there");
  return open_in_directory(directory, relative.generic_string());
}

std::vector<std::string> list_file_names(const Directory& directory) {
  std::vector<std::string> names;
  if (directory.origin == Directory::Origin::file) {
    std::error_code ignored;
    for (const auto& item : fs::directory_iterator(directory.prefix + ".", ignored))
      names.push_back(item.path().filename());
  } else {
    for (const Entry& entry : directory.entries) names.push_back(entry.file_name);
  }
  std::ranges::sort(names);
  return names;
}

Reader choose_reader(const Directory& directory, const Entry& entry) {
  if (directory.origin == Directory::Origin::memory) return read_text;
  const FileKind kind = get_file_kind(entry.file_name);
  if (!kind.reader) throw NotALevel(std::string(kind.other));
  return kind.reader;
}

/// Names samples. It holds each back until the next, since the first has a number only if there is a second.
class LevelNamer {
 public:
  LevelNamer(std::string_view name, const Emit& emit) : name_(escape_invalid_bytes(name)), emit_(emit) {}

  void add(RawLevel&& raw) {
    if (count_ == kMaxFileLevels) fail("it has more than the limit of 2,000,000 levels to a file; split it");
    if (count_ > 0) release(true);
    held_ = std::move(raw);
    ++count_;
  }

  void finish() {
    if (count_ == 0) fail("it holds no level");
    release(count_ > 1);
  }

 private:
  void release(bool is_numbered) {
    held_.level.name = name_;
    if (is_numbered) (held_.level.name += '#') += std::to_string(count_);
    emit_(std::move(held_));
  }

  std::string name_;
  const Emit& emit_;
  RawLevel held_;
  std::size_t count_ = 0;
};

FileDiagnostics parse_bytes(const Directory& directory, const Entry& entry, const ParseOptions& options,
                            const Emit& emit, const InputDescriptor* open_directory) {
  const Reader reader = choose_reader(directory, entry);
  return prefix_errors_with_file(directory.get_path(entry), [&] {
    ByteStream bytes = entry.content    ? ByteStream(std::get<std::string>(*entry.content))
                       : open_directory ? ByteStream::open(entry.file_name, open_directory)
                                        : open_in_directory(directory, entry.file_name);
    if (reader != read_unknown_file && bytes.peek(1).empty()) fail("the file is empty");
    if (reader == read_tiled_world && directory.origin == Directory::Origin::directory &&
        !options.joins_world && trim(bytes.head()).starts_with('{'))
      throw NotALevel("a Tiled world, which `join_world=` reads");
    LevelNamer namer(entry.level_name(), emit);
    Source source{.bytes = bytes,
                  .options = options,
                  .emit = [&](RawLevel&& raw) { namer.add(std::move(raw)); },
                  .open_relative =
                      [&](std::string_view path, bool may_leave_tree) {
                        return open_relative_path(directory, path, may_leave_tree);
                      },
                  .list_siblings = [&] { return list_file_names(directory); },
                  .file_name = entry.file_name,
                  .is_given_directly = directory.origin != Directory::Origin::directory};
    reader(source);
    namer.finish();
    return std::move(source.diagnostics);
  });
}

/// A README may show a level, so a file of such a name counts only if it holds nothing but levels.
FileDiagnostics parse_notes(const Directory& directory, const Entry& entry, const Emit& emit,
                            const InputDescriptor* open_directory) {
  constexpr int kMaxColorChannels = 4;
  ParseOptions options = directory.options;
  options.is_strict = true;
  std::vector<RawLevel> levels;
  FileDiagnostics diagnostics;
  try {
    const auto keep = [&](RawLevel&& raw) {
      const bool is_color_list = raw.first_line == 0 && raw.level.width <= kMaxColorChannels;
      if (raw.is_malformed() || raw.level.height < 2 || is_color_list) throw NotALevel("notes");
      levels.push_back(std::move(raw));
    };
    diagnostics = parse_bytes(directory, entry, options, keep, open_directory);
  } catch (const Error&) {
    throw NotALevel("notes");
  }
  for (RawLevel& raw : levels) emit(std::move(raw));
  return diagnostics;
}

}  // namespace

FileDiagnostics parse_entry(const Directory& directory, const Entry& entry, const Emit& emit,
                            const InputDescriptor* open_directory) {
  if (const Level* level = std::get_if<Level>(entry.content.get())) {
    emit({.level = *level});
    return {};
  }
  if (directory.origin == Directory::Origin::directory && is_named_like_notes(entry.file_name))
    return parse_notes(directory, entry, emit, open_directory);
  return parse_bytes(directory, entry, directory.options, emit, open_directory);
}

}  // namespace levelscope::io
