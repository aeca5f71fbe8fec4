// A fitted model, and the rows that it predicts.
#pragma once

#include <bpnn/model/encode_rows.hpp>
#ifdef BPNN_HAS_ONNX
#include <bpnn/io/onnx_export.hpp>
#endif

#include "columns.hpp"
#include "files.hpp"

namespace binding {

struct Model {
  bpnn::Model saved;                             // for files and exports
  bpnn::Model guessing = saved.guessing_gaps();  // answers every row, as predict_table does
};

inline std::vector<std::string> names_of(const std::vector<bpnn::Column>& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &bpnn::Column::name);
  return names;
}

/// NumPy's own memory, which the library reads in place.
using Inputs = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

inline auto rows_of(const Inputs& x) {
  return xt::adapt(x.data(), x.size(), xt::no_ownership(), std::array{x.shape(0), x.shape(1)});
}

/// Whether the model knows no more of each column than that it is a number.
inline bool takes_plain_numbers(const Model& model) {
  return model.saved.has_range() &&
         std::ranges::all_of(model.saved.schema().inputs, [](const bpnn::Column& c) {
           return c == bpnn::Column{.name = c.name, .role = c.role, .is_switch = c.is_switch};
         });
}

inline std::vector<std::size_t> rows_outside_range(const Model& model, const Inputs& x) {
  const std::vector<bool> is_outside = model.saved.outside_range(rows_of(x));
  std::vector<std::size_t> rows;
  for (std::size_t r = 0; r < is_outside.size(); ++r) {
    if (is_outside[r]) {
      rows.push_back(r);
    }
  }
  return rows;
}

inline nb::dict explain_sample(const Model& model, const Array& sample,
                               std::vector<double> baseline, std::size_t evaluations) {
  const bpnn::Explanation why = [&] {
    const nb::gil_scoped_release others_may_run;
    return bpnn::explain(model.guessing, sample, {std::move(baseline), evaluations});
  }();
  nb::dict fields;
  fields["text"] = why.text();
  fields["columns"] = why.columns;
  fields["values"] = why.values;
  fields["prediction"] = why.prediction;
  fields["baseline"] = why.baseline;
  fields["is_exact"] = why.is_exact;
  return fields;
}

inline void export_onnx([[maybe_unused]] const Model& model, [[maybe_unused]] const Path& path,
                        [[maybe_unused]] double level) {
#ifdef BPNN_HAS_ONNX
  bpnn::export_onnx(model.saved, path, level);
#else
  throw std::runtime_error(
      "bpnn was built without ONNX: install libprotozero-dev (Debian) or protozero (conda-forge), "
      "and then this package again");
#endif
}

inline void add_model(nb::module_& module) {
  using bpnn::Remark;
  nb::class_<Remark>(module, "Remark")
      .def_ro("row", &Remark::row)
      .def_ro("message", &Remark::message)
      .def_ro("outside_range", &Remark::outside_range)
      .def_ro("is_guessed", &Remark::is_guessed);

  nb::class_<Model>(module, "Model")
      .def_prop_ro("columns", [](const Model& m) { return names_of(m.saved.schema().inputs); })
      .def_prop_ro("date_columns",
                   [](const Model& m) {
                     std::vector<std::string> names;
                     for (const bpnn::Column& column : m.saved.schema().inputs) {
                       if (column.kind == bpnn::Column::Kind::date) {
                         names.push_back(column.name);
                       }
                     }
                     return names;
                   })
      .def_prop_ro("classes", [](const Model& m) { return m.saved.classes(); })
      .def_prop_ro("inputs", [](const Model& m) { return m.saved.inputs(); })
      .def_prop_ro("outputs", [](const Model& m) { return m.saved.outputs(); })
      .def_prop_ro("takes_plain_numbers", takes_plain_numbers)
      .def(
          "encode",
          [](const Model& m, Columns& columns) {
            bpnn::EncodedRows rows = bpnn::encode_rows(m.saved, std::move(columns.all));
            return std::pair(std::move(rows.inputs), std::move(rows.remarks));
          },
          WithoutGil())
      .def(
          "predict", [](const Model& m, const Inputs& x) { return m.guessing.predict(rows_of(x)); },
          WithoutGil())
      .def(
          "interval",
          [](const Model& m, const Inputs& x, double level) {
            return ends_of(m.guessing.interval(rows_of(x), level));
          },
          WithoutGil())
      .def("rows_outside_range", rows_outside_range, WithoutGil())
      .def("explain", explain_sample)
      .def("save", [](const Model& m, const Path& path) { bpnn::save(m.saved, path); })
      .def(
          "export_c",
          [](const Model& m, const Path& path, std::string name, bool single_precision,
             double level, bool integer) {
            return bpnn::export_c(m.saved, path,
                                  {std::move(name), single_precision, level, integer});
          },
          WithoutGil())
      .def("export_onnx", export_onnx, WithoutGil())
      .def("__getstate__", [](const Model& m) { return file_text(m.saved); })
      .def("__setstate__", [](Model* m, const std::string& text) {
        std::istringstream in(text);
        new (m) Model{bpnn::load_model(in)};
      });

  module.def("load_model", [](const Path& path) { return Model{bpnn::load_model(path)}; });
}

}  // namespace binding
