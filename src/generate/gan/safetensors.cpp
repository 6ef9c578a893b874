#include "generate/gan/safetensors.hpp"

#include <zlib.h>

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "levelscope/core/error.hpp"

namespace levelscope::gan {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

using HeaderLength = std::uint64_t;
constexpr std::size_t kMaxHeaderBytes = std::size_t{4} << 20;
constexpr int kMaxHeaderDepth = 3;
constexpr const char* kMetadataKey = "__metadata__";

std::string_view bytes_of(const Tensor& tensor) {
  return {reinterpret_cast<const char*>(tensor.values.data()), tensor.values.size() * sizeof(float)};
}

/// `unclaimed` counts down the bytes of `data`, so that tensors cannot take more memory than the file has.
Tensor decode_tensor(const std::string& name, const nlohmann::json& entry, std::string_view data,
                     std::size_t& unclaimed) {
  if (entry.at("dtype") != "F32") fail("the tensor {} is not of 32-bit floats", name);
  Tensor tensor{.shape = entry.at("shape").get<std::vector<std::size_t>>()};
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::size_t, std::size_t>>();
  if (begin > end || end > data.size() || end - begin > unclaimed)
    fail("it ends before the tensor {} does", name);
  unclaimed -= end - begin;
  std::size_t bytes = sizeof(float);
  bool overflows = false;
  for (const std::size_t extent : tensor.shape) overflows |= __builtin_mul_overflow(bytes, extent, &bytes);
  if (overflows || bytes == 0 || bytes != end - begin)
    fail("the shape of the tensor {} does not fit its bytes", name);
  tensor.values.resize(bytes / sizeof(float));
  std::memcpy(tensor.values.data(), data.data() + begin, bytes);
  return tensor;
}

TensorFile decode_contents(std::string_view header_text, std::string_view data) {
  const auto header = nlohmann::json::parse(header_text, [](int depth, auto, auto&) {
    if (depth > kMaxHeaderDepth) fail("its header is nested too deeply");
    return true;
  });
  TensorFile file;
  std::size_t unclaimed = data.size();
  for (const auto& [name, entry] : header.get_ref<const nlohmann::json::object_t&>()) {
    if (name == kMetadataKey) {
      entry.get_to(file.metadata);
    } else {
      file.tensors[name] = decode_tensor(name, entry, data, unclaimed);
    }
  }
  if (unclaimed > 0) fail("it has bytes that belong to no tensor");
  return file;
}

}  // namespace

std::string encode_safetensors(const TensorFile& file) {
  nlohmann::json header{{kMetadataKey, file.metadata}};
  std::size_t offset = 0;
  for (const auto& [name, tensor] : file.tensors) {
    const std::size_t end = offset + bytes_of(tensor).size();
    header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump();
  text.append(-text.size() % sizeof(HeaderLength), ' ');  // Aligns the tensors for readers that map the file.
  const HeaderLength length = text.size();
  std::string bytes(reinterpret_cast<const char*>(&length), sizeof length);
  bytes.reserve(bytes.size() + text.size() + offset);
  bytes += text;
  for (const auto& [name, tensor] : file.tensors) bytes += bytes_of(tensor);
  return bytes;
}

TensorFile decode_safetensors(std::string_view bytes) {
  HeaderLength length = 0;
  if (bytes.size() >= sizeof length) std::memcpy(&length, bytes.data(), sizeof length);
  if (length == 0 || length > kMaxHeaderBytes) fail("it does not start as a safetensors file does");
  bytes.remove_prefix(sizeof length);
  if (length > bytes.size()) fail("it ends inside its header");
  try {
    return decode_contents(bytes.substr(0, length), bytes.substr(length));
  } catch (const nlohmann::json::exception&) {
    fail("its header is not that of a safetensors file");
  }
}

std::uint32_t checksum(const TensorFile& file) {
  uLong sum = 0;
  const auto add = [&](std::string_view bytes) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  };
  for (const auto& [key, value] : file.metadata) {
    add(key);
    add(value);
  }
  for (const auto& [name, tensor] : file.tensors) {
    add(name);
    add(bytes_of(tensor));
  }
  return sum;
}

}  // namespace levelscope::gan
