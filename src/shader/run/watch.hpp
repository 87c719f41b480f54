#pragma once

#include "shader/run/job.hpp"
#include "shader/run/pace.hpp"
#include "shader/run/supplies.hpp"
#include "shader/spirv/frame.h"

namespace ghost::shader {

/// Gives an effect's guarded passes their time, and hears from the GPU how they did.
class Watch {
public:
    /// What the verdicts that have come in said.
    struct News {
        bool whole = false;
        bool cut = false; ///< After any that was whole.
    };

    Watch(Supplies& supplies, const Effect& effect, gpu::Label label);

    /// Whether any pass has deadline checks. If none has, there are no verdicts.
    bool guarded() const { return guarded_; }
    /// For the guarded passes.
    gpu::Label label() const { return own_label_ ? *own_label_ : label_; }

    // A painting.

    /// Returns false if it is frozen, and then there is no more to call.
    bool begin(const Job& job);
    /// Its first words are the workgroups for mending a cut.
    gpu::Buffer verdict() const { return *verdicts_[0]; }
    /// Sets the constants that the checks read. The pass has `places` pixels or workgroups, each of `crowd`
    /// invocations.
    void allow(std::uint32_t pass, Size places, double crowd, PassConstants& constants) const;
    /// Into how many dispatches to divide a pass, so that none is long.
    std::uint32_t slices(std::uint32_t pass) const;
    void end();

    News poll();
    /// The device is new, and no verdict will come.
    void forget() { pending_.clear(); }
    /// Takes on the pace of another watch of the same effect.
    void follow(const Watch& other) {
        pace_ = other.pace_;
        full_ms_ = other.full_ms_;
    }
    /// Whether no painting has been recorded since the start, or since one was cut.
    bool fresh() const { return fresh_ || frozen(); }
    bool wants_painting() const;
    bool unsettled() const { return !pending_.empty() || (!exact_ && pace_.step() > 0); }
    /// A side, of the painting that has begun or else the next.
    double scale() const { return exact_ ? 1 : pace_.scale(); }
    bool frozen() const { return !exact_ && pace_.frozen(); }
    const std::string& trouble() const { return trouble_; }

private:
    struct Pending {
        gpu::Readback verdict;
        std::uint64_t serial;
        std::uint32_t attempt;
        double pixels; ///< As a share of the whole.
    };

    /// Returns whether it was cut.
    bool hear(const Pending& pending);
    void calibrate(std::uint64_t serial, double estimated_ms);
    /// The paintings so far say nothing of those to come, and a cut among them is over.
    void start_afresh();
    void describe();
    std::uint32_t ticks(double ms) const;

    Supplies& supplies_;
    const Effect& effect_;
    gpu::Label label_;
    bool guarded_;
    bool clock_;
    std::shared_ptr<const gpu::Label> own_label_; ///< With no clock, timestamps tell what the counted work took.
    double quantum_ticks_;

    Pace pace_;
    bool exact_ = false;
    bool failed_ = false; ///< The last exact painting reached its limit.
    bool fresh_ = true;
    double allowance_ms_ = 0;
    std::uint32_t attempt_ = 0;
    std::vector<double> full_ms_; ///< By pass: what it last took, scaled to all its pixels. Empty if that is not known.
    std::array<Held<gpu::Buffer>, 2> verdicts_;
    std::vector<Pending> pending_;
    std::uint64_t shared_serial_ = 0; ///< The last frame with several paintings.
    std::string trouble_;
};

} // namespace ghost::shader
