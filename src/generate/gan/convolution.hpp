#pragma once

#include <cstddef>

#include "generate/gan/matrix.hpp"
#include "generate/gan/parameter.hpp"
#include "generate/gan/winograd.hpp"
#include "levelscope/core/context.hpp"

namespace levelscope::gan {

/// A convolution goes from the fine map to the coarse one; a transposed convolution goes up.
enum class Direction { down, up };

/// One end of a convolution: moves a sample's map to and from its rows of the planes that are multiplied.
class Port {
 public:
  enum class Form { fine, coarse, plain };
  Port(Form form, MapShape shape);

  [[nodiscard]] MapShape shape() const { return shape_; }
  [[nodiscard]] int planes() const { return form_ == Form::plain ? 1 : kWinogradPlanes; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] Planes make_planes(int samples) const { return {planes(), offset(samples)}; }
  [[nodiscard]] Matrix matrix(const float* plane, int samples) const {
    return {plane, samples * rows_, columns_};
  }

  void write(const float* map, int sample, Planes& planes) const;
  void read(const Planes& planes, int sample, float* map) const;

 private:
  [[nodiscard]] std::size_t offset(int sample) const {
    return static_cast<std::size_t>(sample) * rows_ * columns_;
  }

  Form form_;
  MapShape shape_;
  int rows_ = 1;  ///< For each sample.
  int columns_ = 0;
};

/// A 4 x 4 convolution without bias: of stride 2 and padding 1, or between a 4 x 4 map and a single cell.
class Convolution {
 public:
  Convolution(Direction direction, MapShape fine, int coarse_channels);

  [[nodiscard]] const Port& fine() const { return fine_; }
  [[nodiscard]] const Port& coarse() const { return coarse_; }
  [[nodiscard]] const Port& input() const { return direction_ == Direction::down ? fine_ : coarse_; }
  [[nodiscard]] const Port& output() const { return direction_ == Direction::down ? coarse_ : fine_; }

  /// Call `prepare` after changing the values.
  [[nodiscard]] Parameter& weights() { return weights_; }
  [[nodiscard]] const Parameter& weights() const { return weights_; }
  /// Where `weights` keeps an element of PyTorch's tensor [coarse channel][fine channel][row][column].
  [[nodiscard]] std::size_t get_weight_index(int coarse_channel, int fine_channel, int row, int column) const;
  void prepare();
  /// For sampling with a transposed convolution of stride 2: from now on only the top rows of its output are
  /// right.
  void keep_fine_rows(int rows);

  void forward(const Planes& inputs, Planes& outputs, int samples, const Context& context) const;
  /// Replaces the inputs by their gradient.
  void backward(Planes& inputs, const Planes& output_gradient, int samples, const Context& context) const;
  /// Takes a step against the weights' gradient, and does `backward` with the old weights if asked.
  void learn(Planes& inputs, const Planes& output_gradient, int samples, bool go_backward,
             const RmsProp& rule, const Context& context);

 private:
  [[nodiscard]] bool is_plain() const { return fine_.planes() == 1; }
  [[nodiscard]] std::size_t get_plane_size() const {
    return static_cast<std::size_t>(fine_.columns()) * coarse_.columns();
  }
  [[nodiscard]] Matrix weight_matrix(int plane) const;
  void apply_gradient(const RmsProp& rule, const Context& context);

  Direction direction_;
  Port fine_;
  Port coarse_;
  Parameter weights_;  ///< By tap, then column of the input, then column of the output.
  Planes transformed_;
};

}  // namespace levelscope::gan
