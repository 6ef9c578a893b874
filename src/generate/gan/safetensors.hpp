#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// The safetensors format, for 32-bit floats: the length of a JSON header, the header, and the tensors' bytes.
namespace levelscope::gan {

struct Tensor {
  std::vector<std::size_t> shape;
  std::vector<float> values;
};
using Tensors = std::map<std::string, Tensor>;

struct TensorFile {
  std::map<std::string, std::string> metadata;
  Tensors tensors;
};

std::string encode_safetensors(const TensorFile& file);
/// Throws an Error that says what is wrong with the bytes.
TensorFile decode_safetensors(std::string_view bytes);

/// CRC-32 of the metadata's keys and values, then of the tensors' names and bytes, each in order of name.
std::uint32_t checksum(const TensorFile& file);

}  // namespace levelscope::gan
