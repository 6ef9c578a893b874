#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

namespace levelscope {

/// Indices into the function table of ONNX Runtime's C API. Its releases only append to that table, so
/// building needs neither the runtime nor its header.
enum class OrtFunction : std::size_t {
  get_error_message = 2,
  create_env = 3,
  disable_telemetry_events = 6,
  create_session = 7,
  run = 9,
  create_session_options = 10,
  set_intra_op_num_threads = 24,
  session_get_input_count = 30,
  session_get_output_count = 31,
  session_get_input_type_info = 33,
  session_get_input_name = 36,
  session_get_output_name = 37,
  create_tensor_as_ort_value = 48,
  get_tensor_mutable_data = 51,
  cast_type_info_to_tensor_info = 55,
  get_tensor_element_type = 60,
  get_dimensions_count = 61,
  get_dimensions = 62,
  get_tensor_type_and_shape = 65,
  allocator_free = 76,
  get_allocator_with_default_options = 78,
  release_status = 93,
  release_session = 95,
  release_value = 96,
  release_type_info = 98,
  release_tensor_type_and_shape_info = 99,
  release_session_options = 100,
  add_session_config_entry = 130,
  session_options_append_execution_provider_cuda_v2 = 204,
  create_cuda_provider_options = 205,
  release_cuda_provider_options = 208,
};

/// Owns an object of the runtime.
using OrtHandle = std::unique_ptr<void, void (*)(void*)>;

/// ONNX Runtime, loaded into this process until it exits.
class OnnxRuntime {
 public:
  /// An empty `library` selects LEVELSCOPE_ONNXRUNTIME, else the one that the build found, else the system's.
  /// Throws an Error with the remedy if it cannot be loaded.
  static const OnnxRuntime& load_library(const std::filesystem::path& library);

  /// Calls a function that returns a status, and throws a failure's message as an Error. The arguments must
  /// have the function's own types, with `void*` for the runtime's objects.
  template <typename... Arguments>
  void call(OrtFunction function, Arguments... arguments) const {
    check_status(get_function<void*, Arguments...>(function)(arguments...));
  }
  /// Calls a function whose last parameter receives the result.
  template <typename Result, typename... Arguments>
  [[nodiscard]] Result query(OrtFunction function, Arguments... arguments) const {
    Result result{};
    call(function, arguments..., &result);
    return result;
  }
  /// The same for a result that is freed by `release`.
  template <typename... Arguments>
  [[nodiscard]] OrtHandle create(OrtFunction function, OrtFunction release, Arguments... arguments) const {
    return {query<void*>(function, arguments...), get_function<void, void*>(release)};
  }

  [[nodiscard]] void* get_environment() const { return environment_; }
  [[nodiscard]] void* get_allocator() const { return allocator_; }

 private:
  explicit OnnxRuntime(const std::string& library);

  template <typename Result, typename... Arguments>
  [[nodiscard]] auto get_function(OrtFunction function) const -> Result (*)(Arguments...) {
    return reinterpret_cast<Result (*)(Arguments...)>(functions_[std::to_underlying(function)]);
  }
  void check_status(void* status) const;

  void* const* functions_ = nullptr;
  void* environment_ = nullptr;
  void* allocator_ = nullptr;
};

}  // namespace levelscope
