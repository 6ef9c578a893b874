#include "report/packing.hpp"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <map>
#include <new>
#include <string_view>

#include "levelscope/core/parallel.hpp"
#include "levelscope/core/varint.hpp"
#include "levelscope/game/game.hpp"

namespace levelscope {
namespace {

/// Enough for deflate to find what levels share, and few enough to unpack within a millisecond.
constexpr std::size_t kListsPerChunk = 32;
/// The cells between the rooms of a joined world, where the game has no tile for them.
constexpr std::string_view kVoidSymbol = "void";
constexpr Color kVoidColor{0xdd, 0xdf, 0xe3};

std::string pack_bytes(std::span<const std::byte> bytes) {
  uLongf size = compressBound(bytes.size());
  std::vector<Bytef> deflated(size);
  if (compress(deflated.data(), &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK) {
    throw std::bad_alloc();
  }
  return to_base64({reinterpret_cast<const char*>(deflated.data()), size});
}

Json serialize_tile(const Game& game, const Symbol& symbol) {
  const std::optional<int> kind = game.find_kind(symbol);
  const Color color = !kind && symbol == kVoidSymbol ? kVoidColor : game.get_color(symbol);
  return {{"symbol", symbol},
          {"name", kind ? game.kinds[*kind].name : ""},
          {"color", {color.red, color.green, color.blue}},
          {"roles", get_role_names(game.get_roles(symbol))}};
}

/// Width, height, then tile and length of each run of equal cells.
IntegerList encode_run_lengths(const Level& level, const std::vector<std::int32_t>& tile_of_symbol) {
  IntegerList list;
  list.add(level.width);
  list.add(level.height);
  for (auto run = level.cells.begin(); run != level.cells.end();) {
    const auto end = std::find_if(run, level.cells.end(), [&](std::uint16_t cell) { return cell != *run; });
    list.add(tile_of_symbol[*run]);
    list.add(static_cast<std::int32_t>(end - run));
    run = end;
  }
  return list;
}

}  // namespace

std::string to_base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - start);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < count; ++i)
      group |= std::uint32_t{static_cast<std::uint8_t>(bytes[start + i])} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[(group >> (18 - 6 * i)) & 63] : '=';
  }
  return text;
}

std::string dump_json(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json serialize_table(const Table& table) {
  Json records = Json::array();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    Json& record = records.emplace_back(Json::object());
    for (const Column& column : table.columns()) {
      record[column.name] = column.is_numeric() ? Json(column.numbers()[row]) : Json(column.text(row));
    }
  }
  return records;
}

std::string pack_numbers(std::span<const double> values) {
  static_assert(std::endian::native == std::endian::little, "browsers read the bytes as little-endian");
  return pack_bytes(std::as_bytes(values));
}

void IntegerList::add(std::int32_t value) {
  append_varint(bytes_, value);
  ++size_;
}

void IntegerList::append_to(std::string& bytes) const {
  append_varint(bytes, size_);
  bytes += bytes_;
}

Json pack_lists(std::size_t count, const std::function<IntegerList(std::size_t)>& list,
                const Context& context) {
  std::vector<std::string> chunks((count + kListsPerChunk - 1) / kListsPerChunk);
  parallel_for(context, chunks.size(), [&](std::size_t chunk) {
    std::string bytes;
    const std::size_t end = std::min(count, (chunk + 1) * kListsPerChunk);
    for (std::size_t index = chunk * kListsPerChunk; index < end; ++index) list(index).append_to(bytes);
    chunks[chunk] = pack_bytes(std::as_bytes(std::span(bytes)));
  });
  return {{"perChunk", kListsPerChunk}, {"chunks", chunks}};
}

Json pack_levels(const std::vector<LevelRef>& levels, const Context& context) {
  Json tiles = Json::array();
  std::map<std::pair<const Game*, std::string_view>, std::int32_t> known;
  std::vector<std::vector<std::int32_t>> tile_of_symbol(levels.size());
  for (std::size_t index = 0; index < levels.size(); ++index) {
    const Game& game = levels[index].game();
    for (const Symbol& symbol : levels[index].level->symbols) {
      const auto [entry, is_new] = known.try_emplace({&game, symbol}, tiles.size());
      if (is_new) tiles.push_back(serialize_tile(game, symbol));
      tile_of_symbol[index].push_back(entry->second);
    }
  }
  const auto runs = [&](std::size_t index) {
    return encode_run_lengths(*levels[index].level, tile_of_symbol[index]);
  };
  return {{"tiles", tiles}, {"lists", pack_lists(levels.size(), runs, context)}};
}

}  // namespace levelscope
