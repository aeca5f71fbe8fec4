// The C++ side of python_prediction.py. It prints the CPU seconds that a model takes to predict a
// table's rows from its ready inputs, and from typed columns.

#include <bpnn/io/model_file.hpp>
#include <bpnn/io/table.hpp>
#include <bpnn/model/encode_rows.hpp>
#include <ctime>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: predict_rows MODEL TABLE\n";
    return 2;
  }
  const bpnn::Model model = bpnn::load_model(argv[1]).guessing_gaps();
  const bpnn::Table table = bpnn::read_table(argv[2]);
  std::vector<bpnn::SourceColumn> columns;
  for (std::size_t c = 0; c < table.columns(); ++c) {
    columns.push_back(table.column(c));
  }
  const std::clock_t start = std::clock();
  const bpnn::EncodedRows rows = bpnn::encode_rows(model, std::move(columns));
  const std::clock_t encoded = std::clock();
  model.predict(rows.inputs);
  const std::clock_t end = std::clock();
  std::cout << static_cast<double>(end - encoded) / CLOCKS_PER_SEC << ' '
            << static_cast<double>(end - start) / CLOCKS_PER_SEC << '\n';
}
