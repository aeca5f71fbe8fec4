#pragma once

#include <bit>
#include <bpnn/model/member.hpp>
#include <cstdint>
#include <map>

namespace bpnn::detail {

/// One search for each input, in place of one for each member's lookup. The knots of all those
/// lookups, in raw units, cut the input's range into *cells*, and each cell lists a guess at every
/// lookup's lower knot. The lookup checks the guess, so no result depends on it.
class SharedKnots {
 public:
  /// Where a lookup finds its guess: in which search's cell, and at which place in it.
  struct Ticket {
    std::size_t search = 0;
    std::size_t place = 0;
  };

  /// What the searches found for some rows.
  struct Guesses {
    const std::uint8_t* all;
    MatrixView<const std::size_t> cells;  // (searches, rows), as places in `all`

    BPNN_INLINE std::size_t of(Ticket ticket, std::size_t row) const {
      return all[cells.row(ticket.search)[row] + ticket.place];
    }
  };

  explicit SharedKnots(std::span<const Member> members) {
    std::map<std::size_t, std::size_t> search_of;         // each input
    std::vector<std::vector<std::vector<double>>> knots;  // of each search's lookups
    for (const Member& member : members) {
      std::vector<Ticket>& tickets = tickets_.emplace_back();
      for (const InputEncoding& encoding : member.encoder.inputs) {
        Ticket& ticket = tickets.emplace_back();
        if (encoding.table.width > 0) {
          ticket.search = search_of.try_emplace(encoding.input, knots.size()).first->second;
          knots.resize(search_of.size());
          ticket.place = knots[ticket.search].size();
          knots[ticket.search].push_back(inner_knots(encoding));
        }
      }
    }
    searches_.resize(knots.size());
    for (const auto& [input, search] : search_of) {
      searches_[search] = add_cells(input, knots[search]);
      longest_ = std::max(longest_, searches_[search].starts.size());
    }
  }

  std::size_t searches() const { return searches_.size(); }

  /// One for each of the member's `inputs`.
  const std::vector<Ticket>& tickets(std::size_t member) const { return tickets_[member]; }

  /// `cells` needs room for (searches, rows). The binary searches take their steps together, since
  /// each step waits long on the one before.
  Guesses find(MatrixView<const double> x, std::size_t rows, std::size_t* cells) const {
    return rows == 1 ? find_rows(x, 1, cells) : find_rows(x, rows, cells);  // a copy without loops
  }

 private:
  /// More would save few wrong guesses, and memory would grow with the square of the members.
  static constexpr std::size_t most_cells = 1024;

  struct Search {
    std::size_t input = 0;
    std::size_t lookups = 0;
    std::size_t first_guess = 0;
    std::vector<double> starts{};  // of the cells, padded to a power of two with NaN
  };

  BPNN_INLINE Guesses find_rows(MatrixView<const double> x, std::size_t rows,
                                std::size_t* cells) const {
    std::fill_n(cells, searches() * rows, 0);
    for (std::size_t step = longest_ / 2; step > 0; step /= 2) {
      std::size_t* cell = cells;
      for (const Search& search : searches_) {
        if (step < search.starts.size()) {
          const double* const starts = search.starts.data() + step;
          const double* const column = x.data + search.input;
          for (std::size_t r = 0; r < rows; ++r) {
            cell[r] += step * static_cast<std::size_t>(starts[cell[r]] <= column[r * x.stride]);
          }
        }
        cell += rows;
      }
    }
    for (std::size_t s = 0; s < searches(); ++s) {
      for (std::size_t& cell : std::span(cells + s * rows, rows)) {
        cell = searches_[s].first_guess + cell * searches_[s].lookups;
      }
    }
    return {guesses_.data(), {cells, rows}};
  }

  /// In raw units, and a little lower, so that rounding cannot put a value that lies on a knot
  /// below it.
  static std::vector<double> inner_knots(const InputEncoding& encoding) {
    const std::vector<double>& knots = encoding.table.knots;
    std::vector<double> raw;
    for (std::size_t k = 1; k + 1 < knots.size() && k <= UINT8_MAX; ++k) {
      raw.push_back(encoding.unscaled(knots[k] - 1e-9));
    }
    std::erase_if(raw, [](double knot) { return std::isnan(knot); });
    return raw;
  }

  Search add_cells(std::size_t input, const std::vector<std::vector<double>>& lookups) {
    std::vector<double> all{-std::numeric_limits<double>::infinity()};
    for (const std::vector<double>& knots : lookups) {
      all.insert(all.end(), knots.begin(), knots.end());
    }
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    Search search{input, lookups.size(), guesses_.size()};
    const std::size_t cells = std::min(all.size(), most_cells);
    std::vector<std::uint8_t> passed(lookups.size());
    for (std::size_t cell = 0; cell < cells; ++cell) {
      const double start = search.starts.emplace_back(all[cell * all.size() / cells]);
      for (std::size_t l = 0; l < lookups.size(); ++l) {
        while (passed[l] < lookups[l].size() && lookups[l][passed[l]] <= start) {
          ++passed[l];
        }
      }
      guesses_.insert(guesses_.end(), passed.begin(), passed.end());
    }
    search.starts.resize(std::bit_ceil(cells), std::numeric_limits<double>::quiet_NaN());
    return search;
  }

  std::vector<Search> searches_;
  std::size_t longest_ = 0;            // of their `starts`
  std::vector<std::uint8_t> guesses_;  // (cells, lookups) for each search
  std::vector<std::vector<Ticket>> tickets_;
};

}  // namespace bpnn::detail
