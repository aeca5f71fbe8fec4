#pragma once

#include <algorithm>
#include <array>
#include <bpnn/core/errors.hpp>
#include <bpnn/core/scratch.hpp>
#include <bpnn/core/xtensor.hpp>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <string>
#include <type_traits>
#include <vector>

namespace bpnn {

namespace detail {

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <class E>
concept Expression = xt::is_xexpression<E>::value;

template <class R>
concept NumberRange =
    !Expression<R> && std::ranges::sized_range<const R> && Number<std::ranges::range_value_t<R>>;

template <class R>
concept RowRange = !Expression<R> && std::ranges::random_access_range<const R> &&
                   NumberRange<std::ranges::range_value_t<R>>;

/// Converts from any arithmetic type, so that `{1, 0.5, i}` is a valid list.
struct Literal {
  template <Number T>
  Literal(T number) : value(static_cast<double>(number)) {}
  explicit operator double() const { return value; }
  double value;
};

struct Shape {
  std::size_t rank = 1;
  std::size_t rows = 1;  // 1 for rank 1
  std::size_t columns = 0;

  std::size_t size() const { return rows * columns; }
  bool operator==(const Shape&) const = default;

  /// Reads rank 1 as many samples of one value.
  Shape as_column() const { return rank == 1 ? Shape{2, columns, 1} : *this; }

  std::string describe() const {
    if (rank == 1) {
      return text("shape (", columns, ")");
    }
    return rank == 2 ? text("shape (", rows, ", ", columns, ")") : text("rank ", rank);
  }
};

}  // namespace detail

/// A function argument that accepts one sample (rank 1) or rows of samples (rank 2) in any usual
/// form. Like `std::string_view` it only refers to its source, so do not store one.
template <class Real>
class Samples {
 public:
  /// Any xtensor container, adaptor, view or unevaluated expression.
  template <detail::Expression E>
  Samples(const E& expression) : source_(std::addressof(expression)) {
    shape_.rank = expression.dimension();
    if (shape_.rank != 1 && shape_.rank != 2) {
      return;
    }
    auto extent = expression.shape().begin();
    shape_.rows = shape_.rank == 2 ? *extent++ : 1;
    shape_.columns = *extent;
    copy_ = [](const Samples& self, std::size_t first, std::size_t count, Real* out) {
      const auto& source = *static_cast<const E*>(self.source_);
      for (std::size_t r = first; r < first + count; ++r) {
        for (std::size_t c = 0; c < self.shape_.columns; ++c) {
          const std::array index{r, c};
          *out++ = static_cast<Real>(source.element(index.end() - self.shape_.rank, index.end()));
        }
      }
    };
    if constexpr (xt::has_data_interface<E>::value &&
                  std::is_same_v<typename E::value_type, Real>) {
      auto stride = expression.strides().begin();
      const bool rows_adjoin =
          shape_.rank == 1 || std::cmp_equal(*stride++, shape_.columns) || shape_.rows == 1;
      if (rows_adjoin && (shape_.columns == 1 || *stride == 1)) {
        contiguous_ = expression.data() + expression.data_offset();
      }
    }
  }

  /// A span, vector or array of numbers.
  template <detail::NumberRange R>
  Samples(const R& range) : shape_{1, 1, std::ranges::size(range)}, source_(&range) {
    if constexpr (std::ranges::contiguous_range<const R> &&
                  std::is_same_v<std::ranges::range_value_t<R>, Real>) {
      contiguous_ = std::ranges::data(range);
    }
    copy_ = [](const Samples& self, std::size_t, std::size_t, Real* out) {
      convert(std::ranges::begin(*static_cast<const R*>(self.source_)), self.shape_.size(), out);
    };
  }

  /// A vector or array of equally long rows.
  template <detail::RowRange R>
  Samples(const R& rows) : source_(&rows) {
    measure(rows);
    copy_ = [](const Samples& self, std::size_t first, std::size_t count, Real* out) {
      const auto row = std::ranges::begin(*static_cast<const R*>(self.source_));
      for (std::size_t r = first; r < first + count; ++r) {
        out = convert(std::ranges::begin(row[static_cast<std::ptrdiff_t>(r)]), self.shape_.columns,
                      out);
      }
    };
  }

  /// A brace list: `{0.5, 1}`.
  Samples(std::initializer_list<detail::Literal> values)
      : shape_{1, 1, values.size()}, source_(values.begin()) {
    copy_ = [](const Samples& self, std::size_t, std::size_t, Real* out) {
      convert(static_cast<const detail::Literal*>(self.source_), self.shape_.size(), out);
    };
  }

  /// A brace list of rows: `{{0, 1}, {1, 0}}`.
  Samples(std::initializer_list<std::initializer_list<double>> rows) : source_(rows.begin()) {
    measure(rows);
    copy_ = [](const Samples& self, std::size_t first, std::size_t count, Real* out) {
      const auto* row = static_cast<const std::initializer_list<double>*>(self.source_);
      for (std::size_t r = first; r < first + count; ++r) {
        out = convert(row[r].begin(), self.shape_.columns, out);
      }
    };
  }

  /// Contiguous values, row after row, for the library's own use.
  Samples(const Real* values, detail::Shape shape) : shape_(shape), contiguous_(values) {}

  /// Rank and extents.
  const detail::Shape& shape() const { return shape_; }

  /// The values, row after row: in place if they already lie so, otherwise copied to `storage`.
  const Real* read(std::vector<Real>& storage) const {
    if (contiguous_ != nullptr) {
      return contiguous_;
    }
    storage.resize(shape_.size());
    copy_(*this, 0, shape_.rows, storage.data());
    return storage.data();
  }

  /// Calls `visit(values, first_row, rows)` until all rows are seen. Rows that must be copied come
  /// `block` at a time.
  template <class Visit>
  void for_blocks(std::size_t block, Visit visit) const {
    if (contiguous_ != nullptr) {
      visit(contiguous_, 0, shape_.rows);
      return;
    }
    // Not inlined, since `with_scratch` would make a copy of `visit` for each size of memory.
    const auto copy_and_visit = [&](Real* storage) BPNN_NOINLINE_LAMBDA {
      for (std::size_t first = 0; first < shape_.rows; first += block) {
        const std::size_t count = std::min(block, shape_.rows - first);
        copy_(*this, first, count, storage);
        visit(storage, first, count);
      }
    };
    detail::with_scratch<Real>(std::min(block, shape_.rows) * shape_.columns, copy_and_visit);
  }

 private:
  template <class Iterator>
  static Real* convert(Iterator from, std::size_t count, Real* out) {
    for (std::size_t i = 0; i < count; ++i, ++from) {
      out[i] = static_cast<Real>(static_cast<double>(*from));
    }
    return out + count;
  }

  template <class Rows>
  void measure(const Rows& rows) {
    shape_ = {2, 0, 0};
    for (const auto& row : rows) {
      if (shape_.rows > 0 && std::ranges::size(row) != shape_.columns) {
        detail::reject("row ", shape_.rows, ": expected ", shape_.columns,
                       " values as in row 0, got ", std::ranges::size(row));
      }
      shape_.columns = std::ranges::size(row);
      ++shape_.rows;
    }
  }

  detail::Shape shape_;
  const Real* contiguous_ = nullptr;
  const void* source_ = nullptr;
  void (*copy_)(const Samples&, std::size_t first_row, std::size_t rows, Real* out) = nullptr;
};

}  // namespace bpnn
