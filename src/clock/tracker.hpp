#pragma once

#include <cstdint>

namespace ghost::clock {

/// The phase filter. It is told when a source reached each value, and keeps the line through those points.
///
/// It is a second-order IIR filter whose gains are Kalman's: wide open at first, closing to a memory of about half a
/// minute, and opening again when the errors lean to one side, as they do when the source changes speed. It measures
/// the jitter itself. Times are in seconds, and it is plain bytes.
class Tracker {
public:
    Tracker() = default;
    /// `jitter` is the standard deviation to assume until it has been measured.
    explicit Tracker(double jitter) : noise_(jitter * jitter) {}

    /// Starts a line. `doubt` is the standard deviation of the rate, as a share of it.
    void start(double value, double time, double rate, double doubt);
    /// Moves the line to a point, keeping what is known of its rate.
    void move_to(double value, double time);
    void observe(double value, double time);

    bool started() const { return period_ != 0; }
    /// Units a second.
    double rate() const { return 1 / period_; }
    double rate_doubt() const;
    double value_at(double time) const { return value_ + ((time - time_) / period_); }
    double time_of(double value) const { return time_ + ((value - value_) * period_); }
    /// The standard deviation of when the value will be seen.
    double spread(double value) const;
    /// Whether the line has averaged the jitter away.
    bool settled() const;

private:
    struct Point {
        double value;
        double time;
        double error;
    };

    double variance_at(double value) const;
    void stray(const Point& point);

    double value_ = 0; ///< With `time_`, a point on the line.
    double time_ = 0;
    double period_ = 0; ///< Seconds a unit.
    double time_variance_ = 0;
    double covariance_ = 0;
    double period_variance_ = 0;
    double noise_ = 1.5e-3 * 1.5e-3; ///< The jitter's variance.
    double lean_ = 0;                ///< The mean of the last few errors.
    double last_error_ = 0;
    Point first_stray_{};
    std::int64_t strays_ = 0; ///< Points in a row that were far off the line.
};

} // namespace ghost::clock
