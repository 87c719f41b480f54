#include "image/stages.hpp"

#include "gpu/gpu.hpp"

namespace ghost::image {

Wire Stages::add(bool moving, Wire part_of) {
    const Wire wire = pool.add({.part_of = part_of});
    if (moving) {
        expect_motion(wire);
    }
    rewired = true;
    return wire;
}

void Stages::remove(Wire wire) {
    const Record& record = (*this)[wire];
    gpu.destroy(record.kept.image);
    errors_changed_ |= !record.error.empty() || !record.complaint.empty();
    if (record.writer) {
        gpu.destroy(record.texture);
        remove(record.writer);
    }
    pool.erase(wire);
    rewired = true;
}

void Stages::draft(Kind kind, const Sizing& sizing) {
    structure.inputs.clear();
    structure = {.kind = kind, .inputs = std::move(structure.inputs), .sizing = sizing};
    values.words.clear();
    values.textures.clear();
    values.stops.clear();
}

Wire Stages::describe(Wire wire) {
    Record& record = (*this)[wire];
    if (record.writer && structure.kind != Kind::feedback) {
        gpu.destroy(record.texture);
        remove(std::exchange(record.writer, {}));
    }
    if (record.structure.kind != structure.kind) {
        record.texture = {};
    }
    if (record.structure != structure) {
        record.structure = structure;
        set_error(wire, "");
        rewired = true;
        touch(wire);
    }
    if (record.values != values) {
        record.values = values;
        touch(wire);
    }
    return wire;
}

void Stages::touch(Wire wire) {
    if (!std::exchange((*this)[wire].touched, true)) {
        touched.push_back(wire);
    }
}

void Stages::touch_all() {
    pool.for_each([&](Wire wire, Record&) { touch(wire); });
}

void Stages::expect_motion(Wire wire) {
    if (Record& record = (*this)[wire]; !record.restless) {
        set_restless(wire, record, true);
    }
}

void Stages::set_restless(Wire wire, Record& record, bool restless) {
    record.restless = restless;
    replan |= !record.carried;
    if (restless) {
        record.touched_frame = frame;
        restless_.push_back(wire);
    }
}

void Stages::count_frame() {
    ++frame;
    for (const Wire wire : touched) {
        Record* record = pool.find(wire);
        if (record == nullptr || record->changed == 0) { // Being made is not a change.
            continue;
        }
        if (!record->restless && record->touched_frame && frame - *record->touched_frame <= patience) {
            set_restless(wire, *record, true);
        }
        record->touched_frame = frame;
    }
    std::erase_if(restless_, [&](Wire wire) {
        Record* record = pool.find(wire);
        if (record != nullptr && frame - record->touched_frame.value_or(0) > patience) {
            set_restless(wire, *record, false);
        }
        return record == nullptr || !record->restless;
    });
}

void Stages::set_error(Wire wire, std::string_view message) {
    if (std::string& error = (*this)[wire].error; error != message) {
        error = message;
        errors_changed_ = true;
    }
}

void Stages::complain(Wire wire, std::string_view message) {
    if (std::string& complaint = (*this)[wire].complaint; complaint != message) {
        complaint = message;
        errors_changed_ = true;
    }
}

void Stages::leave_out(Wire wire, std::string_view message) {
    set_error(wire, message);
    (*this)[wire].left_out = true;
    touch(wire);
    replan = true;
}

void Stages::starve(Wire wire, std::string_view message) {
    const Wire whole = (*this)[wire].part_of;
    leave_out(whole ? whole : wire, message);
    starved = true;
}

void Stages::distrust_writers() {
    pool.for_each([&](Wire, Record& record) {
        if (record.writer) {
            record.taken = (*this)[record.writer].kept.drawn;
        }
    });
    writers_owed = true;
}

std::span<const StageError> Stages::errors() {
    if (std::exchange(errors_changed_, false)) {
        errors_.clear();
        pool.for_each([&](Wire wire, const Record& record) {
            for (const std::string* message : {&record.error, &record.complaint}) {
                if (!message->empty()) {
                    errors_.push_back({record.part_of ? record.part_of : wire, *message});
                }
            }
        });
    }
    return errors_;
}

} // namespace ghost::image
