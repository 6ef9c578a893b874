#include "io/levels/file_discovery.hpp"

#include <dirent.h>
#include <utf8.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <set>
#include <tuple>

#include "io/limits.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

namespace fs = std::filesystem;

/// What systems and tools leave in directories, and users do not see.
bool is_hidden(std::string_view name) {
  return name.starts_with('.') || name == "__MACOSX" || name == "__pycache__" || name == "Thumbs.db" ||
         name == "desktop.ini";
}

std::vector<std::string> list_absolute_parts(const fs::path& path) {
  std::vector<std::string> parts;
  for (const fs::path& part : fs::absolute(path).lexically_normal().relative_path()) {
    if (!part.empty()) parts.push_back(part.string());
  }
  if (parts.empty()) parts.emplace_back("/");
  return parts;
}

/// Sorts the entries by the names of their levels.
void order_entries(std::vector<Entry>& entries) {
  std::vector<std::tuple<std::string_view, std::string_view, Entry*>> order;
  order.reserve(entries.size());
  for (Entry& entry : entries) order.emplace_back(entry.level_name(), entry.file_name, &entry);
  std::ranges::sort(order);
  std::vector<Entry> sorted;
  sorted.reserve(entries.size());
  for (const auto& [level_name, file_name, entry] : order) sorted.push_back(std::move(*entry));
  entries = std::move(sorted);
}

struct Listing {
  std::vector<std::string> files;
  std::set<std::string> directories;
};

Listing list_directory(const std::string& prefix) {
  // readdir, because std::filesystem spends as long on splitting each path as reading the level takes.
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(::opendir(prefix.c_str()), ::closedir);
  if (!directory) fail("{}: cannot be read: {}", prefix, std::generic_category().message(errno));
  Listing listing;
  while (const dirent* item = ::readdir(directory.get())) {
    if (is_hidden(item->d_name)) continue;
    std::error_code ignored;
    const fs::file_type type = item->d_type == DT_REG   ? fs::file_type::regular
                               : item->d_type == DT_DIR ? fs::file_type::directory
                                                        : fs::status(prefix + item->d_name, ignored).type();
    if (type == fs::file_type::directory) {
      listing.directories.emplace(item->d_name);
    } else if (type != fs::file_type::fifo && type != fs::file_type::socket &&
               type != fs::file_type::character && type != fs::file_type::block) {
      listing.files.emplace_back(item->d_name);  // Broken links too, so that they are named.
    }
  }
  return listing;
}

Listing list_archive(const ArchiveFiles& files, std::string_view prefix) {
  Listing listing;
  for (auto file = files.lower_bound(prefix); file != files.end() && file->first.starts_with(prefix);
       ++file) {
    const std::string_view path = std::string_view(file->first).substr(prefix.size());
    const std::string_view name = path.substr(0, path.find('/'));
    if (is_hidden(name)) continue;
    if (name.size() < path.size()) {
      listing.directories.emplace(name);
    } else {
      listing.files.emplace_back(name);
    }
  }
  return listing;
}

class DirectoryWalker {
 public:
  std::vector<Directory> walk_from(Directory root) {
    visit(std::move(root), 0);
    return std::move(directories_);
  }

 private:
  void visit(Directory level_directory, int depth) {
    if (depth > kMaxNesting)
      fail("{}: directories are nested deeper than the limit of {}", level_directory.prefix, kMaxNesting);
    // A link back to a directory above would never end.
    std::error_code ignored;
    const fs::path real_path = level_directory.archive
                                   ? fs::path(level_directory.prefix)
                                   : fs::weakly_canonical(level_directory.prefix, ignored);
    if (!open_directories_.insert(real_path).second) return;

    Listing listing;
    try {
      listing =
          level_directory.archive
              ? list_archive(
                    *level_directory.archive,
                    std::string_view(level_directory.prefix).substr(level_directory.archive_prefix_size))
              : list_directory(level_directory.prefix);
    } catch (const Error& error) {
      if (depth == 0) throw;
      level_directory.problem = error.what();
    }
    level_directory.entries.reserve(listing.files.size());
    for (std::string& name : listing.files) {
      // LDtk keeps a project's levels and backups in a directory of its name; they are read through the
      // project.
      if (name.ends_with(".ldtk") && listing.directories.erase(std::string(get_file_stem(name))) > 0) {
        level_directory.entries.push_back({.file_name = format_text("{}/", get_file_stem(name))});
      }
      level_directory.entries.push_back({.file_name = std::move(name)});
    }
    listing.files = {};
    order_entries(level_directory.entries);
    const std::size_t parent = directories_.size();
    directories_.push_back(std::move(level_directory));
    for (const std::string& name : listing.directories)
      visit(get_child(directories_[parent], name, depth), depth + 1);
    open_directories_.erase(real_path);
  }

  static Directory get_child(const Directory& parent, const std::string& name, int depth) {
    Directory child{.prefix = parent.prefix + name + "/",
                    .parts = parent.parts,
                    .archive = parent.archive,
                    .archive_prefix_size = parent.archive_prefix_size};
    // levels.zip that holds levels/ stands for that directory.
    if (!parent.archive || depth > 0 || name != parent.parts.back()) child.parts.push_back(name);
    return child;
  }

  std::vector<Directory> directories_;
  std::set<fs::path> open_directories_;
};

std::vector<Directory> make_directory_list(Directory level_directory) {
  std::vector<Directory> directories;
  directories.push_back(std::move(level_directory));
  return directories;
}

std::vector<Directory> discover_path(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found)
    fail("{}: there is no such file or directory", path.string());
  if (error) fail("{}: cannot be read: {}", path.string(), error.message());

  Directory level_directory{.parts = list_absolute_parts(path)};
  if (fs::is_directory(status)) {
    level_directory.prefix = (path / "").string();
    return DirectoryWalker().walk_from(std::move(level_directory));
  }
  Entry entry{.file_name = path.filename().string()};
  if (get_file_kind(entry.file_name).is_archive) {
    level_directory.prefix = path.string() + "/";
    level_directory.archive_prefix_size = level_directory.prefix.size();
    level_directory.parts.back() = get_file_stem(entry.file_name);
    level_directory.archive =
        std::make_shared<ArchiveFiles>(prefix_errors_with_file(path.string(), [&] { return unpack(path); }));
    return DirectoryWalker().walk_from(std::move(level_directory));
  }
  if (!fs::is_regular_file(status)) {  // A pipe can be read only once.
    entry.content = std::make_unique<std::variant<std::string, Level>>(
        prefix_errors_with_file(path.string(), [&] { return std::string(ByteStream::open(path).rest()); }));
  }
  level_directory.origin = Directory::Origin::file;
  level_directory.prefix = fs::path(path).remove_filename().string();
  level_directory.entries.push_back(std::move(entry));
  return make_directory_list(std::move(level_directory));
}

std::vector<Directory> discover_memory(MemorySet set) {
  Directory level_directory{
      .origin = Directory::Origin::memory, .prefix = set.name + "/", .parts = {set.name}, .game = set.game};
  for (auto& item : set.levels) {
    Entry entry{.content = std::make_unique<std::variant<std::string, Level>>(), .named_in_full = true};
    if (auto* text = std::get_if<LevelText>(&item)) {
      entry.file_name = std::move(text->name);
      *entry.content = std::move(text->text);
    } else {
      entry.file_name = std::get<Level>(item).name;
      *entry.content = std::move(std::get<Level>(item));
    }
    level_directory.entries.push_back(std::move(entry));
  }
  return make_directory_list(std::move(level_directory));
}

/// The last `length` parts of the path; a file goes without its extension unless `with_extension`.
std::string get_name_of_length(const Directory& level_directory, std::size_t length, bool with_extension) {
  std::vector<std::string> parts(level_directory.parts.end() - std::min(length, level_directory.parts.size()),
                                 level_directory.parts.end());
  if (level_directory.origin == Directory::Origin::file && !with_extension)
    parts.back() = std::string(get_file_stem(parts.back()));
  return join(parts, "/");
}

}  // namespace

std::vector<Directory> discover(LevelSource source) {
  if (auto* set = std::get_if<MemorySet>(&source)) return discover_memory(std::move(*set));
  return discover_path(std::get<fs::path>(source));
}

std::string escape_invalid_bytes(std::string_view name) {
  std::string escaped;
  for (std::size_t size = utf8::find_invalid(name); size != std::string_view::npos;
       size = utf8::find_invalid(name)) {
    escaped += format_text("{}%{:02X}", name.substr(0, size), static_cast<unsigned char>(name[size]));
    name.remove_prefix(size + 1);
  }
  return escaped += name;
}

std::vector<std::string> make_set_names(const std::vector<const Directory*>& directories) {
  // levels.zip and levels/ have the same parts, and are still two sets.
  const auto identity = [](const Directory& level_directory) {
    const bool on_disk = !level_directory.archive && level_directory.origin != Directory::Origin::memory;
    return on_disk ? "/" + join(level_directory.parts, "/")
                   : format_text("{} {}", level_directory.argument, level_directory.prefix);
  };
  std::vector<std::string> names(directories.size());
  std::set<std::string> taken;
  std::size_t longest = 0;
  for (const Directory* level_directory : directories)
    longest = std::max(longest, level_directory->parts.size());

  for (std::size_t attempt = 0; attempt < 2 * longest; ++attempt) {
    std::map<std::string, std::set<std::string>> claims;
    const auto proposal = [&](std::size_t set) {
      return get_name_of_length(*directories[set], attempt / 2 + 1, attempt % 2);
    };
    for (std::size_t set = 0; set < directories.size(); ++set) {
      if (names[set].empty()) claims[proposal(set)].insert(identity(*directories[set]));
    }
    for (std::size_t set = 0; set < directories.size(); ++set) {
      if (names[set].empty() && claims[proposal(set)].size() == 1 && !taken.contains(proposal(set))) {
        names[set] = proposal(set);
      }
    }
    taken.insert(names.begin(), names.end());
    if (!taken.contains("")) return names;
    taken.erase("");
  }
  for (std::size_t set = 0; set < directories.size(); ++set) {
    if (!names[set].empty()) continue;
    const std::string& prefix = directories[set]->prefix;
    const std::string base = prefix.substr(0, prefix.size() - 1);
    names[set] = base;
    for (int copy = 2; !taken.insert(names[set]).second; ++copy)
      names[set] = format_text("{} ({})", base, copy);
  }
  return names;
}

}  // namespace levelscope::io
