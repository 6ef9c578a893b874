#include "neural/session.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "levelscope/core/error.hpp"

namespace levelscope {
namespace {

using enum OrtFunction;
using TensorShape = std::vector<std::int64_t>;

constexpr std::size_t kCpuBatchSize = 8;
constexpr std::size_t kGpuBatchSize = 64;
constexpr int kFloatElementType = 1;

template <typename Work>
auto run_naming_model(const std::filesystem::path& model, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail("{}: it cannot be run as an image encoder: {}", model.string(), error.what());
  }
}

TensorShape get_tensor_shape(const OnnxRuntime& runtime, void* tensor_info) {
  if (tensor_info == nullptr || runtime.query<int>(get_tensor_element_type, tensor_info) != kFloatElementType)
    fail("its input and output must be tensors of 32-bit floats");
  TensorShape shape(runtime.query<std::size_t>(get_dimensions_count, tensor_info));
  runtime.call(get_dimensions, tensor_info, shape.data(), shape.size());
  return shape;
}

std::string get_tensor_name(const OnnxRuntime& runtime, OrtFunction getter, void* session,
                            std::size_t index) {
  char* const allocated = runtime.query<char*>(getter, session, index, runtime.get_allocator());
  std::string name = allocated;
  runtime.call(allocator_free, runtime.get_allocator(), allocated);
  return name;
}

/// `shape` is batch x values, batch x tokens x values, or batch x values x rows x columns.
std::vector<float> extract_embedding(const TensorShape& shape, std::span<const float> output) {
  if (shape.size() < 4) return {output.begin(), output.begin() + shape.back()};
  const std::size_t area = shape[2] * shape[3];
  std::vector<float> means(shape[1]);
  for (std::size_t channel = 0; channel < means.size(); ++channel) {
    const double sum = std::ranges::fold_left(output.subspan(channel * area, area), 0.0, std::plus());
    means[channel] = static_cast<float>(sum / area);
  }
  return means;
}

}  // namespace

OnnxSession::OnnxSession(std::filesystem::path model, const std::filesystem::path& runtime, int height,
                         int width, int thread_count)
    : model_(std::move(model)), runtime_(OnnxRuntime::load_library(runtime)), height_(height), width_(width) {
  run_naming_model(model_, [&] {
    open_session(thread_count);
    inspect_model();
  });
  const auto accepts = [&](int axis, int size) {
    return input_shape_[axis] < 0 || input_shape_[axis] == size;
  };
  if (input_shape_.size() != 4 || !accepts(1, 3) || !accepts(2, height) || !accepts(3, width)) {
    fail(
        "{}: it does not take batch x 3 x {} x {} numbers, which is what preprocessor_config.json makes; "
        "correct the sizes there, or export the model with its channels first",
        model_.string(), height, width);
  }
}

void OnnxSession::open_session(int thread_count) {
  const auto create_options = [&] {
    return runtime_.create(create_session_options, release_session_options);
  };
  const auto open_with = [&](const OrtHandle& options) {
    session_ = runtime_.create(create_session, release_session, runtime_.get_environment(), model_.c_str(),
                               options.get());
  };
  try {
    const OrtHandle options = create_options();
    const OrtHandle cuda = runtime_.create(create_cuda_provider_options, release_cuda_provider_options);
    runtime_.call(session_options_append_execution_provider_cuda_v2, options.get(), cuda.get());
    open_with(options);
    is_on_gpu_ = true;
  } catch (const Error&) {  // The runtime has no CUDA provider, or the machine has no device.
    const OrtHandle options = create_options();
    runtime_.call(set_intra_op_num_threads, options.get(), thread_count);
    runtime_.call(add_session_config_entry, options.get(), "session.intra_op.allow_spinning", "0");
    open_with(options);
  }
}

void OnnxSession::inspect_model() {
  void* const session = session_.get();
  if (runtime_.query<std::size_t>(session_get_input_count, session) != 1)
    fail("it must take images as its only input; export only its vision tower");
  input_name_ = get_tensor_name(runtime_, session_get_input_name, session, 0);
  const OrtHandle type = runtime_.create(session_get_input_type_info, release_type_info, session, 0UZ);
  input_shape_ = get_tensor_shape(runtime_, runtime_.query<void*>(cast_type_info_to_tensor_info, type.get()));

  std::vector<std::string> names(runtime_.query<std::size_t>(session_get_output_count, session));
  for (std::size_t index = 0; index < names.size(); ++index)
    names[index] = get_tensor_name(runtime_, session_get_output_name, session, index);
  constexpr std::array kPreferredOutputs{"image_embeds", "pooler_output"};
  const auto* const preferred = std::ranges::find_first_of(kPreferredOutputs, names);
  output_name_ = preferred != kPreferredOutputs.end() ? *preferred : names.at(0);
}

std::size_t OnnxSession::get_batch_size() const {
  if (input_shape_[0] > 0) return input_shape_[0];
  return is_on_gpu_ ? kGpuBatchSize : kCpuBatchSize;
}

std::vector<std::vector<float>> OnnxSession::run_batch(const std::vector<std::vector<float>>& inputs) const {
  return run_naming_model(model_, [&] {
    // A fixed batch size is filled by repeating the last input.
    const auto row_count = std::max<std::int64_t>(std::ssize(inputs), input_shape_[0]);
    const TensorShape shape{row_count, 3, height_, width_};
    const OrtHandle input =
        runtime_.create(create_tensor_as_ort_value, release_value, runtime_.get_allocator(), shape.data(),
                        shape.size(), kFloatElementType);
    auto* destination = runtime_.query<float*>(get_tensor_mutable_data, input.get());
    for (std::size_t row = 0; row < row_count; ++row)
      destination = std::ranges::copy(inputs[std::min(row, inputs.size() - 1)], destination).out;

    const char* const input_name = input_name_.c_str();
    const char* const output_name = output_name_.c_str();
    void* const input_value = input.get();
    const OrtHandle output = runtime_.create(run, release_value, session_.get(), static_cast<void*>(nullptr),
                                             &input_name, &input_value, 1UZ, &output_name, 1UZ);
    const TensorShape output_shape = get_tensor_shape(
        runtime_,
        runtime_.create(get_tensor_type_and_shape, release_tensor_type_and_shape_info, output.get()).get());
    const std::size_t row_size = std::ranges::fold_left(output_shape, 1UZ, std::multiplies()) / row_count;
    if (output_shape.size() < 2 || output_shape.size() > 4 || output_shape[0] != row_count || row_size == 0) {
      fail("its output has the shape ({:n}), expected 2 to 4 axes with the batch of {} as the first",
           output_shape, row_count);
    }
    const float* const values = runtime_.query<float*>(get_tensor_mutable_data, output.get());
    std::vector<std::vector<float>> embeddings(inputs.size());
    for (std::size_t row = 0; row < inputs.size(); ++row)
      embeddings[row] = extract_embedding(output_shape, {values + row * row_size, row_size});
    return embeddings;
  });
}

}  // namespace levelscope
