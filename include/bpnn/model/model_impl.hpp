#pragma once

#include <bpnn/data/encode.hpp>
#include <bpnn/model/model.hpp>
#include <bpnn/model/predictor.hpp>

namespace bpnn {

namespace detail {

inline Scaling completed(const char* name, Scaling scaling, std::size_t columns) {
  for (auto [values, neutral] : {std::pair(&scaling.offset, 0.0), std::pair(&scaling.scale, 1.0)}) {
    if (!values->empty() && values->size() != columns) {
      reject(name, " scaling: expected ", columns, " offsets and scales to match the layers, got ",
             values->size());
    }
    values->resize(columns, neutral);
  }
  return scaling;
}

inline ModelParts single_network(Mlp mlp, const Scaling& input_scaling,
                                 const Scaling& output_scaling) {
  validate(mlp, "mlp");
  const Scaling inputs = completed("input", input_scaling, mlp.inputs());
  const Scaling outputs = completed("output", output_scaling, mlp.outputs());
  ModelParts parts{mlp.inputs(), mlp.outputs(), {}};
  Encoder encoder;
  for (std::size_t i = 0; i < parts.inputs; ++i) {
    encoder.inputs.push_back({i, inputs.offset[i], inputs.scale[i]});
  }
  for (std::size_t k = 0; k < parts.outputs; ++k) {
    encoder.targets.push_back({k, outputs.offset[k], outputs.scale[k]});
  }
  parts.members.push_back({std::move(encoder), std::move(mlp), std::vector(parts.outputs, 1.0)});
  return parts;
}

}  // namespace detail

template <class Visit>
void Model::for_blocks(const Samples<double>& x, Visit visit) const {
  const std::size_t rows_in_each = inputs() == 1 ? x.shape().columns : 1;  // a flat list of samples
  x.for_blocks(detail::Predictor::block,
               [&](const double* rows, std::size_t first, std::size_t count) {
                 visit(rows, first, count * rows_in_each);
               });
}

Model::Model(Mlp mlp, const Scaling& input_scaling, const Scaling& output_scaling)
    : Model(detail::single_network(std::move(mlp), input_scaling, output_scaling)) {}

Model::Model(ModelParts parts)
    : predictor_(std::make_shared<const detail::Predictor>(std::move(parts))) {}

Array<double> Model::encode(const std::vector<NamedValue>& values) const {
  return detail::encode(schema(), values);
}

Array<double> Model::predict(const Samples<double>& x) const {
  Array<double> out = result_for(x);
  predict(x, {out.data(), out.size()});
  return out;
}

void Model::predict(const Samples<double>& x, std::span<double> out) const {
  detail::check_output_size(out.size(), shape_of(x).rows, outputs());
  for_blocks(x, [&](const double* rows, std::size_t first, std::size_t count) {
    predictor_->predict(rows, count, out.data() + first * outputs());
  });
}

Array<double> Model::jacobian(const Samples<double>& x) const {
  const detail::Shape shape = shape_of(x);
  Array<double> out;
  if (shape.rank == 1) {
    out.resize({outputs(), inputs()});
  } else {
    out.resize({shape.rows, outputs(), inputs()});
  }
  for_blocks(x, [&](const double* rows, std::size_t first, std::size_t count) {
    predictor_->jacobian(rows, count, out.data() + first * outputs() * inputs());
  });
  return out;
}

Interval Model::interval(const Samples<double>& x, double level) const {
  Array<double> out = result_for(x);
  return interval(x, level, {out.data(), out.size()});
}

Interval Model::interval(const Samples<double>& x, double level, std::span<double> out) const {
  if (!has_intervals()) {
    throw std::logic_error("bpnn: interval: expected a regression model from bpnn::fit");
  }
  detail::require_positive("level", level);
  detail::require_fraction("level", level);
  Interval ends{result_for(x), result_for(x)};
  detail::check_output_size(out.size(), shape_of(x).rows, outputs());
  for_blocks(x, [&](const double* rows, std::size_t first, std::size_t count) {
    predictor_->interval(rows, count, level, ends.lower.data() + first * outputs(),
                         ends.upper.data() + first * outputs(), &out[first * outputs()]);
  });
  return ends;
}

std::vector<bool> Model::outside_range(const Samples<double>& x) const {
  if (!has_range()) {
    throw std::logic_error("bpnn: outside_range: expected a model from bpnn::fit");
  }
  std::vector<bool> outside(shape_of(x).rows);
  for_blocks(x, [&](const double* rows, std::size_t first, std::size_t count) {
    for (std::size_t r = 0; r < count; ++r) {
      outside[first + r] = std::ranges::any_of(parts().domain, [&](const ColumnDomain& column) {
        return column.is_outside(rows + r * inputs());
      });
    }
  });
  return outside;
}

Model Model::with_names(Names names) const {
  ModelParts copy = parts();
  copy.schema = {std::move(names), classes()};
  return Model(std::move(copy));
}

Model Model::with_classes(std::vector<std::string> labels) const {
  ModelParts copy = parts();
  copy.schema.classes = std::move(labels);
  return Model(std::move(copy));
}

Model Model::guessing_gaps() const {
  ModelParts copy = parts();
  copy.guesses_gaps = true;
  return Model(std::move(copy));
}

const ModelParts& Model::parts() const { return predictor_->parts(); }

std::vector<std::size_t> Model::likeliest_classes(const Samples<double>& x) const {
  if (classes().empty()) {
    throw std::logic_error("bpnn: classify: expected a model from bpnn::fit_classifier");
  }
  const Array<double> probabilities = predict(x);
  std::vector<std::size_t> positions;
  for (std::size_t at = 0; at < probabilities.size(); at += outputs()) {
    const double* const row = probabilities.data() + at;
    if (std::isnan(*row)) {
      detail::reject("x: expected finite numbers at row ", at / outputs());
    }
    positions.push_back(static_cast<std::size_t>(std::max_element(row, row + outputs()) - row));
  }
  return positions;
}

detail::Shape Model::shape_of(const Samples<double>& x) const {
  const bool column = inputs() == 1 && x.shape().size() != 1;
  const detail::Shape shape = column ? x.shape().as_column() : x.shape();
  if (shape.columns != inputs()) {
    detail::reject_inputs(
        "x", shape, inputs(),
        schema().inputs.empty()
            ? "; give one value for each input"
            : "; give one value for each number and each category, as model.encode does");
  }
  detail::check_inputs("x", shape, inputs());
  return shape;
}

Array<double> Model::result_for(const Samples<double>& x) const {
  Array<double> out;
  detail::shape_result(out, shape_of(x), outputs());
  return out;
}

}  // namespace bpnn
