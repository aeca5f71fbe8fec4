// The one source of bpnn::compiled. See core/linkage.hpp.

#include <bpnn/core/errors_impl.hpp>
#include <bpnn/core/threads_impl.hpp>
#include <bpnn/core/topology_impl.hpp>
#include <bpnn/data/columns_impl.hpp>
#include <bpnn/dynamics/fit_dynamics_impl.hpp>
#include <bpnn/dynamics/model_impl.hpp>
#include <bpnn/dynamics/summary_impl.hpp>
#include <bpnn/fit/fit_impl.hpp>
#include <bpnn/fit/refit_impl.hpp>
#include <bpnn/fit/summary_impl.hpp>
#include <bpnn/inspect/evaluate_impl.hpp>
#include <bpnn/inspect/explain_impl.hpp>
#include <bpnn/inspect/importance_impl.hpp>
#include <bpnn/inspect/metrics_impl.hpp>
#include <bpnn/inspect/partial_dependence_impl.hpp>
#include <bpnn/io/c_export_impl.hpp>
#include <bpnn/io/checkpoint_impl.hpp>
#include <bpnn/io/csv/table_impl.hpp>
#include <bpnn/io/files_impl.hpp>
#include <bpnn/io/model_file_impl.hpp>
#include <bpnn/io/table_impl.hpp>
#include <bpnn/kernels/blas_impl.hpp>
#include <bpnn/model/encode_rows_impl.hpp>
#include <bpnn/model/model_impl.hpp>
#include <bpnn/training/progress_impl.hpp>

#ifdef BPNN_COMPILED_WITH_ONNX
#include <bpnn/io/onnx_export_impl.hpp>
#endif
