// bpnn._core, the C++ half of the Python package, which also shows how to embed bpnn:
//
//   columns.hpp   hands the host's data to the library as typed columns
//   model.hpp     predicts from such columns, and explains
//   fitting.hpp   fits, while another thread watches and may stop it
//   dynamics.hpp  does the same for dynamic systems
//   files.hpp     saves, pickles and exports both kinds of model
//   arrays.hpp    converts between the library's arrays and NumPy's
//
// bpnn/_core.pyi lists what Python sees. docs/python.md tells how to install and use the package.

#include "columns.hpp"
#include "dynamics.hpp"
#include "fitting.hpp"
#include "model.hpp"

NB_MODULE(_core, module) {
  module.attr("version") =
      nb::str("{}.{}.{}").format(BPNN_VERSION_MAJOR, BPNN_VERSION_MINOR, BPNN_VERSION_PATCH);

  // The library's errors keep their words. std::invalid_argument is a std::logic_error.
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const bpnn::FileError& error) {
      PyErr_SetString(PyExc_OSError, error.what());
    } catch (const std::logic_error& error) {
      PyErr_SetString(PyExc_ValueError, error.what());
    }
  });

  binding::add_columns(module);
  binding::add_export_size(module);
  binding::add_model(module);
  binding::add_fitting(module);
  binding::add_dynamics(module);
}
