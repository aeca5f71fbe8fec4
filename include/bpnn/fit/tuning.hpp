#pragma once

#include <cstddef>
#include <optional>

// The constants of `fit` that were chosen by experiment, each with its reason. Judge a change on
// the tables of docs/benchmarks.md, and on more than one seed.
namespace bpnn::detail::tuning {

// The main candidate

/// In each layer, on 10,000 rows. It follows the cube root of the rows, from two thirds of this to
/// four thirds. Wider layers gained little, and their time grows with the square.
inline constexpr double main_units = 48;
/// On fewer, two layers are as good as three, in 0.7 of the time.
inline constexpr std::size_t three_layer_rows = 12'500;
/// On fewer, batches are of 64 rows, and there are twice the least steps.
inline constexpr std::size_t small_batch_rows = 2000;
/// From here on they are of 256 rows and not 128, which halves the cost of Muon's own work.
inline constexpr std::size_t large_batch_rows = 5000;
/// Muon needs half as many as AdamW.
inline constexpr double muon_epochs = 50;
/// With batches of 128 or more. It is half as high again with the batches of 64 of small tables.
inline constexpr double muon_rate = 0.022;
/// On few rows, the usual epochs are too few steps to converge.
inline constexpr double least_muon_steps = 1200;
/// Likewise for AdamW.
inline constexpr double least_adam_steps = 6000;
/// In each of AdamW's two layers. It trains the networks that the options constrain.
inline constexpr std::size_t adam_units = 64;
/// Enough for a sharp threshold anywhere in a column, and for the places on a map.
inline constexpr std::size_t most_lookup_segments = 128;
/// With fewer, a lookup would follow single rows.
inline constexpr std::size_t rows_a_lookup_segment = 8;
/// Dropout helps with fewer rows than this for each input, where a network could memorise rows by
/// their many columns. Elsewhere it hurts.
inline constexpr std::size_t dropout_rows_an_input = 20;
/// The share of features that a row then loses.
inline constexpr double dropout = 0.04;
/// Times the usual epochs. On very few rows, more only overfits.
inline constexpr double most_extra_epochs = 10;
/// A value that is nearly always the same must not become huge in its few other rows.
inline constexpr double least_feature_deviation = 0.5;

// Many categories, and series

/// Of a column with many categories, so many get a 0/1 feature each. More gained nothing on real
/// tables.
inline constexpr std::size_t common_categories = 16;
/// The smallest such columns get one for every category, up to this many in all. An effect cannot
/// tell a network that each machine has a slope of its own.
inline constexpr std::size_t most_indicators = 100;
/// A training row's statistics come from the other parts, and so are nearly as good as a new row's.
inline constexpr std::size_t statistics_parts = 10;
/// Targets or classes for which each category has statistics.
inline constexpr std::size_t most_effects = 10;
/// Fewer classes have them where there would be more than this many, since each network stores all.
inline constexpr std::size_t most_effect_values = 200'000;
/// An effect that is nearly all shrunk away is mostly noise, and must not be scaled up.
inline constexpr double least_effect_deviation = 0.2;
/// Of the lookup of a series' time. A finer one would follow what does not carry forward.
inline constexpr std::size_t trend_segments = 8;
/// The last share of a series, on which networks that saw only the rest are checked.
inline constexpr double later_share = 0.2;
/// Where two of them have this many times the held-out error there, two more are trained.
inline constexpr double doubtful_growth = 1.15;
/// That is repeated until there are this many pairs.
inline constexpr std::size_t forward_rounds = 4;
/// The error for later rows is at least this share of the held-out one, and of that on the last
/// rows. The model averages more networks than either had, and has seen more.
inline constexpr double later_discount = 0.8;
/// Networks with and without a trend are averaged, unless one kind has under this share of their
/// mean's squared error there.
inline constexpr double decisive_trend = 0.6;
/// Where the groups' offsets leave less than this share of the squared error, they had drowned the
/// rest, and the networks are fitted again without them.
inline constexpr double dominant_offsets = 0.5;

// Stochastic training

/// The regularisation and step sizes of a `LookupNetwork`. The scales, the clip and the schedule
/// follow RealMLP (Holzmüller, Grinsztajn and Steinwart, 2024).
struct StochasticSettings {
  double rate = 0.011;
  double lookup_rate = 3;  // times `rate`: lookups start at zero and have far to go
  double scale_rate = 5;   // likewise, so that inputs are selected early on
  double beta2 = 0.95;     // short, since the gradient's size changes quickly
  double decay = 0.05;     // decoupled, on weights and lookups
  double scale_decay = 0.01;
  double sparsity = 0.03;  // the soft threshold on scales, as a share of their rate
  double dropout = 0;      // the share of features that each training row loses
  /// The user's L2 penalty, which replaces all of the regularisation above.
  std::optional<double> weight_decay{};
  /// If it is above zero, the hidden layers' weights take Muon at this rate.
  double muon_rate = 0;
};

/// Of the held-out rows. Each costs a pass over them.
inline constexpr std::size_t checks_in_a_run = 40;
/// A later checkpoint wins unless its loss is higher by this share, since averaging networks
/// removes part of their overfitting.
inline constexpr double late_tolerance = 0.05;
/// Training stops at twice the best step plus this share of the run.
inline constexpr double patience = 0.08;
/// Step t has the weight 10 / t in the running average of the weights, which so follows about the
/// last tenth of the steps.
inline constexpr double averaging_speed = 10;
/// Steps. Averaging after each would only cost time.
inline constexpr std::size_t averaging_period = 4;
/// Past 24 MB, rows are encoded again for each batch, so that memory stays near the data's size.
inline constexpr std::size_t most_cached_values = 6'000'000;
/// Of a fold, each stopped by the others. It is prime, so that it bears no relation to the folds.
inline constexpr std::size_t stopping_parts = 7;
/// No held-out row counts for more than one in so many, or a few heavy ones would stop training by
/// their own noise.
inline constexpr std::size_t least_stopping_rows = 30;

// Solvers

/// Of a solver with one hidden layer, which Levenberg-Marquardt then trains quickly.
inline constexpr std::size_t shallow_weights = 180;
/// In that layer. Fewer would often end in a poor local minimum.
inline constexpr std::size_t least_solver_units = 8;
/// Of a solver with two. Levenberg-Marquardt's time grows with their square.
inline constexpr std::size_t deep_weights = 280;
/// Beyond this, L-BFGS is the quicker.
inline constexpr std::size_t most_marquardt_weights = 400;
/// Their networks are too small to gain from more.
inline constexpr std::size_t most_solver_rows = 10'000;
/// Over which the loss must move, since one iteration may fail by itself.
inline constexpr std::size_t stall_iterations = 10;
/// A smaller relative move is lost in the noise of held-out errors.
inline constexpr double stall_tolerance = 1e-3;
/// Below this, a fold is much to lose, and training again on all rows costs little.
inline constexpr std::size_t retraining_rows = 1000;
/// That are then trained. Converged networks differ little, so a few are enough.
inline constexpr std::size_t final_solver_networks = 5;
/// Of the absolute value that fixes a weight's sign. It is small beside a usual weight.
inline constexpr double sign_rounding = 0.1;

// Linear models

/// For each penalty. Few are needed, since it starts from the last one's solution.
inline constexpr std::size_t linear_iterations = 50;
/// Rows or features, whichever are fewer. Beyond this, L-BFGS is quicker than an exact solution.
inline constexpr std::size_t most_exact_size = 1000;
/// Rows times features. On more, all the inner folds would take as long as the main candidate.
inline constexpr std::size_t cheap_linear_values = 500'000;
/// Inside the training rows, so that the held-out ones have no say in a penalty or in when to stop.
inline constexpr std::size_t inner_folds = 5;
/// Enough to tell penalties a factor of ten apart, to rank columns, and to settle a few gains.
inline constexpr std::size_t comparison_rows = 200;

// Which candidates are tried

/// With fewer, the networks ignore the idle ones well enough by themselves.
inline constexpr std::size_t least_inputs_to_select = 10;
/// With more, idle columns do little harm.
inline constexpr std::size_t selecting_rows_a_column = 50;
/// Ten times the usual, for tables on which most columns are idle.
inline constexpr double strong_sparsity = 0.3;
/// On so few, a variant of a solver need not wait its turn.
inline constexpr std::size_t cheap_rows = 1000;
/// Where there are half as many again, a solver first gets only these rows. It is then already near
/// the error that it can reach.
inline constexpr std::size_t look_rows = 1500;
/// With over ten inputs it needs more, to find those that matter.
inline constexpr std::size_t look_rows_an_input = 150;
/// Of its squared error there over the leader's. Further behind, it adds nothing to the blend.
inline constexpr double look_limit = 1.1;
/// The same where lookups make use of cycles and many categories. Only a precise fit adds to them.
inline constexpr double intricate_look_limit = 0.7;
/// Of a target's ends. Over a narrower range, a logarithm is nearly a line.
inline constexpr double least_log_ratio = 3;
/// A small solver fits about this many well.
inline constexpr std::size_t most_screened_columns = 6;
/// Of that solver, which keeps it near the shallow one's size.
inline constexpr std::size_t screened_units = 16;
/// As a share of the largest. Idle columns reach nearly this by chance.
inline constexpr double least_screened_effect = 0.15;
/// It bounds the time of many targets at that of a few fits.
inline constexpr std::size_t most_target_groups = 4;

// The race and the blend

/// On more, only the best variant of each family goes on. A second one costs as much as the first,
/// and adds little to the average of ten folds.
inline constexpr std::size_t rows_for_all_variants = 5000;

/// Whatever the effort, the folds that run hold this many rows, which measure an error to about 7%.
inline constexpr std::size_t least_held_out_rows = 100;
/// The first round must finish whatever the time, so it may have most of it.
inline constexpr double first_round_time = 0.7;
/// With fewer, one unusual group would decide which candidates go on.
inline constexpr std::size_t first_round_clusters = 6;
/// A difference of this many standard errors is no accident.
inline constexpr double clear_difference = 2;
/// The prior weights in the blend: of the linear model, of the main candidate,
/// which is best most often, and of the others. Where the rows cannot tell, the shares are in
/// these proportions.
inline constexpr double linear_prior = 2;
inline constexpr double main_prior = 1.6;
inline constexpr double usual_prior = 0.6;
/// Networks that lower the blend's squared error by a smaller share are not worth their size.
inline constexpr double network_price = 0.005;
/// A candidate gets one more network only if its squared share, over n (n + 1), is above this. With
/// a share of a tenth, it has two.
inline constexpr double least_network_gain = 0.002;
/// What the dearest candidate must gain besides, to be worth training on all the folds.
inline constexpr double work_price = 0.015;
/// On which the networks of different folds are compared, to see what averaging them will gain.
inline constexpr std::size_t probe_rows = 500;
/// Of the squared error, for averaging or for doubt. More would reward a candidate for being
/// erratic.
inline constexpr double most_credit = 0.35;
/// In log likelihood a row, beyond which errors are taken to be relative.
inline constexpr double log_scale_advantage = 0.5;
/// Probabilities, which are plenty for one factor.
inline constexpr std::size_t sharpness_values = 20'000;
/// Added to each, so that one wrong label cannot decide the factor.
inline constexpr double sharpness_floor = 1e-4;
/// In log likelihood, which is about a 5% test.
inline constexpr double least_sharpness_gain = 2;

// Intervals and ranges

/// Fewer independent residuals cannot show how their size varies.
inline constexpr std::size_t least_noise_rows = 60;
/// Few, since each is a network that every interval must run.
inline constexpr std::size_t noise_folds = 4;
/// Of the noise network of a model with a size limit.
inline constexpr std::size_t small_noise_units = 4;
/// Standard errors, of a noise network's gain in likelihood over a constant.
inline constexpr double convincing_noise = 1.5;
/// This share of the mean error is added everywhere, so that no interval shrinks to nothing.
inline constexpr double noise_floor = 0.003;
/// Exact zeros would otherwise draw the logarithm of the noise down forever.
inline constexpr float least_log_noise = -6;
/// The learned size of the noise is raised to this power. Early stopping flattens it, and the
/// model's averaging lowers the errors most where they are smallest.
inline constexpr double noise_contrast = 1.1;
/// Held-out rows show the members' spread too small, since most members trained on them. With a low
/// weight, only an unusual spread counts.
inline constexpr double spread_weight = 0.4;
/// A linear effect over an even range is √3 times its worth from the middle to an end.
inline constexpr double extrapolation = 2;
/// That a model stores, which resolve levels up to 99.9%.
inline constexpr std::size_t stored_scores = 999;
/// With fewer, the coverage of a fifth of them is mostly chance.
inline constexpr std::size_t rows_to_check_fifths = 1000;
/// The share of ordinary rows to mark as outside the range. It leaves room for longer tails.
inline constexpr double false_alarms = 0.02;
/// The share of their range by which a reading may pass the standards of a calibration.
inline constexpr double standards_margin = 0.02;
/// Times the density of an even spread. A target that is this dense at 0, 1 or 100 is bounded
/// there.
inline constexpr double pile_density = 5;

// The summary

/// Below this, an error is uncertain by a fifth of itself or more.
inline constexpr double few_independent_rows = 15;
/// Times the 90th percentile. Normal noise never reaches it.
inline constexpr double suspect_residual = 6;
/// Of each column, which are the fewest that show a spread.
inline constexpr std::size_t summary_shuffles = 3;
/// Multiplications, which are a few percent of a fit.
inline constexpr std::size_t summary_shuffle_work = 200'000'000;
/// Of squared errors with and without a monotonic constraint. A right one costs less.
inline constexpr double contradiction_ratio = 1.5;

// Models with a size limit

/// Students have no early stopping and are slow, so they are held to the rows that are needed.
inline constexpr std::size_t student_held_out_rows = 2000;
/// A smaller model counts as being as good only while its squared error is within this factor.
inline constexpr double most_loss_for_size = 1.04;
/// Within this one it always does. Near twins differ clearly by amounts that matter to nobody.
inline constexpr double trifling_loss_for_size = 1.01;
/// Embeddings may take one parameter in so many, and so may the offsets of groups.
inline constexpr std::size_t parameters_for_each_embedded = 4;
/// A larger student would be no smaller than one of its teacher's networks.
inline constexpr std::size_t most_student_weights = 20'000;
/// It bounds the copy of a large table.
inline constexpr std::size_t most_student_rows = 50'000;
/// So that even a small table gives the student no rows to memorise.
inline constexpr std::size_t least_mixed_rows = 10'000;
/// In a column with more distinct values, those between them occur too.
inline constexpr std::size_t most_mixing_levels = 30;
/// Of the way to the other row, so that a mixed row stays near real ones.
inline constexpr double furthest_mix = 0.6;
/// For a category or a level. Most of a row stays as it was.
inline constexpr double swap_chance = 0.25;
/// The nearest of so many random rows is near enough.
inline constexpr int neighbour_tries = 30;

// refit

/// Half as many as in `fit`, since every attempt changes all the networks in each fold.
inline constexpr std::size_t refit_folds = 5;
/// Enough to choose among a few attempts.
inline constexpr std::size_t refit_held_out_rows = 400;
/// Each adds two attempts, and with more of them one would win by luck.
inline constexpr std::size_t most_drifting_columns = 8;
/// The problem is nearly linear.
inline constexpr std::size_t drift_iterations = 8;
/// It starts near its goal.
inline constexpr std::size_t fine_tuning_iterations = 150;
/// It bounds the time, since every network is trained in every fold.
inline constexpr std::size_t fine_tuning_rows = 2000;

}  // namespace bpnn::detail::tuning
