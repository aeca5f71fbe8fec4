// Any bytes must give a FileError, or a model that can be used, saved and exported.

#include <bpnn/io/c_export.hpp>
#include <bpnn/io/model_file.hpp>
#include <optional>
#ifdef BPNN_HAS_ONNX
#include <bpnn/io/onnx_export.hpp>
#endif

namespace {

void use(const bpnn::Model& model) {
  for (const double value : {0.5, -1e300, std::numeric_limits<double>::quiet_NaN()}) {
    const std::vector<double> x(model.inputs(), value);
    model.predict(x);
    model.jacobian(x);
    if (model.has_intervals()) {
      model.guessing_gaps().interval(x);
    }
    if (model.has_range()) {
      model.outside_range(x);
    }
  }
}

template <class Export>
void export_or_refuse(Export write) try {
  std::ostringstream out;
  write(out);
} catch (const std::invalid_argument&) {
  return;  // such as numbers that float cannot hold
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  std::stringstream file(std::string(bytes, bytes + size));
  std::optional<bpnn::Model> model;
  try {
    model = bpnn::load_model(file);
  } catch (const bpnn::FileError&) {
    return 0;
  }
  std::stringstream copy;
  bpnn::save(*model, copy);
  bpnn::load_model(copy);
  // A short file may declare a million inputs. Its use takes time for each, and finds nothing new.
  if (model->inputs() > size) {
    return 0;
  }
  use(*model);
  export_or_refuse([&](std::ostream& out) { bpnn::export_c(*model, out, {"m", size % 2 == 0}); });
#ifdef BPNN_HAS_ONNX
  export_or_refuse([&](std::ostream& out) { bpnn::export_onnx(*model, out); });
#endif
  return 0;
}
