// Any bytes must give a FileError, or a model that can be used and saved.

#include <bpnn/io/model_file.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) try {
  std::stringstream file(std::string(bytes, bytes + size));
  const bpnn::Model model = bpnn::load_model(file);
  const std::vector<double> x(model.inputs(), 0.5);
  model.predict(x);
  model.jacobian(x);
  if (model.has_intervals()) {
    model.interval(x);
  }
  if (model.has_range()) {
    model.outside_range(x);
  }
  std::ostringstream copy;
  bpnn::save(model, copy);
  return 0;
} catch (const bpnn::FileError&) {
  return 0;
}
