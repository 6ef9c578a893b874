#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "neural/onnx_runtime.hpp"

namespace levelscope {

/// An image encoder, loaded on the GPU if the runtime can use one, and otherwise on the CPU.
class OnnxSession {
 public:
  /// Inputs will be 3 x `height` x `width` floats. `runtime` is passed to OnnxRuntime::load_library.
  OnnxSession(std::filesystem::path model, const std::filesystem::path& runtime, int height, int width,
              int thread_count);

  [[nodiscard]] bool is_on_gpu() const { return is_on_gpu_; }
  /// The maximum number of inputs that run_batch takes.
  [[nodiscard]] std::size_t get_batch_size() const;

  /// A vector for each input: the output itself, its first token, or the mean of each feature map.
  [[nodiscard]] std::vector<std::vector<float>> run_batch(
      const std::vector<std::vector<float>>& inputs) const;

 private:
  void open_session(int thread_count);
  void inspect_model();

  std::filesystem::path model_;
  const OnnxRuntime& runtime_;
  int height_;
  int width_;
  OrtHandle session_{nullptr, nullptr};
  bool is_on_gpu_ = false;
  std::vector<std::int64_t> input_shape_;  ///< -1 for a dynamic axis.
  std::string input_name_;
  std::string output_name_;
};

}  // namespace levelscope
