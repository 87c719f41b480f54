#include "image/text/typesetter.hpp"

namespace ghost::image::text {

void Typesetter::start(const std::shared_ptr<Galley>& galley) {
    galley->busy = true;
    ++unfinished_;
    jobs_.add([this, galley] {
        Proof proof{galley};
        try {
            foundry_ = foundry_ ? std::move(foundry_) : open_foundry();
            proof.layout = std::make_shared<const Layout>(foundry_->set(galley->copy));
        } catch (const std::exception& error) {
            proof.error = error.what();
        }
        const std::scoped_lock lock(mutex_);
        proofs_.push_back(std::move(proof));
    });
}

void Typesetter::collect() {
    if (!busy()) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    for (auto& [galley, layout, error] : proofs_) {
        galley->busy = false;
        galley->error = std::move(error);
        if (layout) {
            galley->layout = std::move(layout);
        }
        collected_.push_back(galley->node);
    }
    unfinished_ -= proofs_.size();
    proofs_.clear();
}

} // namespace ghost::image::text
