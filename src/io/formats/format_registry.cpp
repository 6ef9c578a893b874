// Which reader a file gets. A new format is a reader and a row of kFormats.

#include <algorithm>
#include <array>

#include "io/formats/reader.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope::io {
namespace {

struct Format {
  std::string_view name;
  std::string_view extensions;  ///< Between spaces, in lower case.
  Reader reader;
  bool is_written;
  std::string_view description;
};

constexpr std::string_view kArchiveExtensions = ".zip .tar .tar.gz .tgz .tar.bz2 .tar.xz .txz .tar.zst";

constexpr std::array kFormats{
    Format{"text", ".txt .text .level .lev", read_text, true,
           "Grids in any text, such as a language model's answer; also Markdown, and other extensions"},
    Format{"puzzlescript", ".txt", read_text, false, "The LEVELS section of a PuzzleScript file"},
    Format{"sturgeon", ".lvl", read_text, false, "Sturgeon's text, with META lines after the grid"},
    Format{"sokoban", ".xsb .sok", read_sokoban, false,
           "Sokoban collections, also run-length encoded; Boxoban's .txt"},
    Format{"slc", ".slc", read_xml, false, "Sokoban collections in XML"},
    Format{"movingai", ".map", read_text, false, "The Moving AI benchmarks' maps"},
    Format{"horn", ".txt", read_text, false, "Cells in brackets, as in the levels of Horn et al. (2014)"},
    Format{"json", ".json .jsonl .ndjson", read_json, true,
           "A grid, a stack of grids, or records, completions and chats that each hold one"},
    Format{"csv", ".csv .tsv", read_csv, false,
           "A field per cell, as in Tiled's export; or a table with a level in one cell of each row"},
    Format{"npy", ".npy", read_npy, true, "NumPy's array: 2-D is a level, 3-D a stack"},
    Format{"npz", ".npz", read_npz, false, "NumPy's archive of arrays"},
    Format{"tmx", ".tmx .xml", read_xml, true, "Tiled's XML maps, in every encoding"},
    Format{"tiled-json", ".tmj .json", read_json, false, "Tiled's JSON maps, in every encoding"},
    Format{"ldtk", ".ldtk .ldtkl", read_json, false, "LDtk projects, with their separate level files"},
    Format{"tiled-world", ".world", read_tiled_world, false, "Tiled's worlds of several maps"},
    Format{"godot", ".tscn", read_godot_scene, false, "Godot 4 scenes with TileMapLayer or TileMap nodes"},
    Format{"ogmo", ".json", read_json, false, "Ogmo Editor 3 levels"},
    Format{"rpg-maker", ".json", read_json, false, "RPG Maker MV and MZ maps"},
    Format{"png", ".png", read_image, false, "A pixel, or a square of one colour, per tile"},
    Format{"archive", kArchiveExtensions, nullptr, false, "Read like the directories in it"},
};

struct OtherFile {
  std::string_view extensions;
  std::string_view what;
};

constexpr std::array kOtherFiles{
    OtherFile{".rst .pdf .doc .docx .rtf", "notes"},
    OtherFile{".parquet .arrow .feather",
              "a Parquet or Arrow table; in Python, pass pandas.read_parquet(path) or the data set to "
              "levelscope.read"},
    OtherFile{".tx .tj .tres .ogmo .tiled-project .tiled-session .godot .import .uid",
              "a file of an editor's project"},
    OtherFile{".bak .orig .tmp .swp ~", "a backup"},
    OtherFile{".html .htm", "a web page"},
    OtherFile{".p .pkl .pickle .pt .pth .ckpt .joblib", "a pickle, which could run code if it were loaded"},
    OtherFile{".gz .bz2 .xz .zst .7z .rar", "a packed file that is no zip or tar; unpack it"},
    OtherFile{".tsx .tsj", "a tile set"},
    OtherFile{".jpg .jpeg .gif .bmp .webp .svg", "an image that is no PNG"},
    OtherFile{".xls .xlsx .ods", "a workbook; save the sheet as CSV"},
    OtherFile{".toml .yaml .yml .ini .cfg", "settings"},
    OtherFile{".py .ipynb .sh .js .cpp .cs .java .gd .lua .c .h .hpp .rs .ts .css", "code"},
};

/// The one of `extensions` that the lower-case name has, or nothing.
std::string_view find_matching_extension(std::string_view name, std::string_view extensions) {
  while (!extensions.empty()) {
    const std::string_view extension = extensions.substr(0, extensions.find(' '));
    if (name.ends_with(extension)) return extension;
    extensions.remove_prefix(std::min(extension.size() + 1, extensions.size()));
  }
  return {};
}

/// What an image is whose lower-case name says that it is no level; else nothing.
std::string_view find_image_purpose(std::string_view name) {
  if (!name.ends_with(".png")) return {};
  if (name.starts_with("screenshot")) return "a screenshot";
  if (name == "legend.png" || name == "palette.png") return "a legend";
  return name.contains("tileset") || name.contains("tilesheet") || name.contains("spritesheet") ? "a tile set"
                                                                                                : "";
}

}  // namespace

FileKind get_file_kind(std::string_view file_name) {
  const std::string name = to_lower_case(file_name);
  if (const std::string_view purpose = find_image_purpose(name); !purpose.empty()) return {.other = purpose};
  if (name.ends_with('/'))
    return {.other = "the directory of an LDtk project, which is read through the project"};
  if (!name.contains('.')) return {.reader = read_unknown_file};
  for (const Format& format : kFormats) {
    if (format.reader && !find_matching_extension(name, format.extensions).empty())
      return {.reader = format.reader};
  }
  if (!find_matching_extension(name, kArchiveExtensions).empty()) {
    return {.other = "an archive, which is read only if given directly", .is_archive = true};
  }
  for (const OtherFile& other : kOtherFiles) {
    if (!find_matching_extension(name, other.extensions).empty()) return {.other = other.what};
  }
  return {.reader = read_unknown_file, .is_secondary = true};
}

bool is_named_like_notes(std::string_view file_name) {
  constexpr std::array<std::string_view, 14> kPrefixes{
      "readme", "read_me", "license",       "licence", "copying",  "changelog", "notes.",
      "todo.",  "log.",    "requirements.", "authors", "makefile", "legend.",   "palette."};
  const std::string name = to_lower_case(file_name) + '.';
  return name.ends_with(".log.") ||
         std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

std::string_view get_file_stem(std::string_view file_name) {
  const std::size_t dot = file_name.rfind('.');
  if (dot == 0 || dot == std::string_view::npos) return file_name;
  const std::string_view stem = file_name.substr(0, dot);
  return stem.size() > 4 && stem.ends_with(".tar") ? stem.substr(0, stem.size() - 4) : stem;
}

}  // namespace levelscope::io

namespace levelscope {

Table make_formats_table() {
  Texts names;
  Texts extensions;
  Texts written;
  Texts descriptions;
  for (const io::Format& format : io::kFormats) {
    names.emplace_back(format.name);
    extensions.emplace_back(format.extensions);
    written.emplace_back(format.is_written ? "yes" : "no");
    descriptions.emplace_back(format.description);
  }
  Table table;
  table.add("format", std::move(names));
  table.add("endings", std::move(extensions));
  table.add("written", std::move(written));
  table.add("description", std::move(descriptions));
  return table;
}

}  // namespace levelscope
