// An output's geometry and tone. It is GLSL and also C++ with glm, so that the keeper, which has no GPU, paints what an
// engine would. Whoever includes it has output/passes.h and `vec2 entry(int)`, which reads the table.

// NOLINTBEGIN(modernize-avoid-c-style-cast): GLSL has no other

struct Ray {
    vec2 at;     // In the slice, from 0 to 1.
    float cover; // What the slice's edges and the masks leave.
    float blend; // The gain of the edge blend, for encoded values.
};

// A place, and how it moves with a step of one pixel to the right and one down.
struct Trail {
    vec2 at;
    vec2 right;
    vec2 down;
    bool found;
};

float wedge(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

// `v` as so many of `a` and so many of `b`.
vec2 resolve(vec2 v, vec2 a, vec2 b) { return vec2(wedge(v, b), wedge(a, v)) / wedge(a, b); }

Trail unpin(Optics optics, vec2 pixel) {
    vec3 point = vec3(pixel, 1.0F);
    float w = dot(vec3(optics.to_w.x, optics.to_w.y, optics.to_w.z), point);
    Trail trail;
    trail.at = vec2(dot(vec3(optics.to_x.x, optics.to_x.y, optics.to_x.z), point),
                    dot(vec3(optics.to_y.x, optics.to_y.y, optics.to_y.z), point)) /
               w;
    trail.right = (vec2(optics.to_x.x, optics.to_y.x) - trail.at * optics.to_w.x) / w;
    trail.down = (vec2(optics.to_x.y, optics.to_y.y) - trail.at * optics.to_w.y) / w;
    trail.found = w > 1e-6F; // Or it is beyond the horizon.
    return trail;
}

// Inverts the mesh, which is bilinear in each cell and carries on past its edges, by Newton's method.
Trail unbend(Optics optics, Trail trail) {
    ivec2 cells = ivec2(optics.cells.x, optics.cells.y);
    vec2 place = (trail.at - vec2(optics.guess_origin.x, optics.guess_origin.y)) *
                 vec2(optics.guess_scale.x, optics.guess_scale.y);
    ivec2 square = ivec2(clamp(place, 0.0F, float(guesses - 1)));
    vec2 at = entry((cells.x + 1) * (cells.y + 1) + square.y * guesses + square.x);
    trail.found = false;
    for (int turn = at.x < 0.0F ? 0 : 16; turn > 0 && !trail.found; --turn) {
        ivec2 cell = ivec2(clamp(at, vec2(0.0F), vec2(cells - 1)));
        vec2 within = at - vec2(cell);
        int first = cell.y * (cells.x + 1) + cell.x;
        vec2 origin = entry(first);
        vec2 top = entry(first + 1) - origin;
        vec2 left = entry(first + cells.x + 1) - origin;
        vec2 twist = entry(first + cells.x + 2) - origin - top - left;
        vec2 across = top + twist * within.y;
        vec2 below = left + twist * within.x;
        if (abs(wedge(across, below)) < 1e-14F) {
            break;
        }
        vec2 change = resolve(trail.at - origin - across * within.x - left * within.y, across, below);
        at += clamp(change, -8.0F, 8.0F);
        if (dot(change, change) < 1e-5F) {
            trail.at = at / vec2(cells);
            trail.right = resolve(trail.right, across, below) / vec2(cells);
            trail.down = resolve(trail.down, across, below) / vec2(cells);
            trail.found = true;
        }
    }
    return trail;
}

// In pixels, and below 0 inside the polygon.
float polygon_distance(int first, int count, vec2 size, vec2 pixel) {
    float nearest = 1e20F;
    float side = 1.0F;
    vec2 last = entry(first + count - 1) * size - pixel;
    for (int index = 0; index < count; ++index) {
        vec2 next = entry(first + index) * size - pixel;
        vec2 edge = next - last;
        vec2 foot = last + edge * clamp(-dot(last, edge) / max(dot(edge, edge), 1e-12F), 0.0F, 1.0F);
        nearest = min(nearest, dot(foot, foot));
        if ((last.y > 0.0F) != (next.y > 0.0F) && (wedge(last, edge) > 0.0F) == (edge.y > 0.0F)) {
            side = -side;
        }
        last = next;
    }
    return side * sqrt(nearest);
}

// A mask is four entries, (count, sign), (feather, 0) and two corners of its bounds, and then its points.
float unmasked(Optics optics, vec2 pixel) {
    vec2 size = vec2(optics.size.x, optics.size.y);
    float cover = 1.0F;
    int at = optics.masks_at;
    for (int mask = 0; mask < optics.masks; ++mask) {
        int count = int(entry(at).x);
        float feather = max(entry(at + 1).x * size.y, 1.0F);
        vec2 beyond = max(entry(at + 2) * size - pixel, pixel - entry(at + 3) * size);
        float away = max(beyond.x, beyond.y) > feather ? feather : polygon_distance(at + 4, count, size, pixel);
        cover *= clamp(entry(at).y * away / feather + 0.5F, 0.0F, 1.0F);
        at += 4 + count;
    }
    return cover;
}

// The share of the light at some depth into a blend. Two that face each other sum to 1 (Bourke, Edge Blending, 2004).
float blend_share(float depth, float width, float curve) {
    if (depth >= width) {
        return 1.0F;
    }
    float t = depth / width;
    return t < 0.5F ? 0.5F * pow(2.0F * t, curve) : 1.0F - 0.5F * pow(2.0F - 2.0F * t, curve);
}

Ray trace(Optics optics, vec2 pixel) {
    Trail trail = unpin(optics, pixel);
    if (trail.found && optics.cells.x != 0) {
        trail = unbend(optics, trail);
    }
    Ray ray;
    ray.at = vec2(0.0F);
    ray.cover = 0.0F;
    ray.blend = 0.0F;
    if (!trail.found) {
        return ray;
    }
    vec2 inside = min(trail.at, 1.0F - trail.at) / sqrt(trail.right * trail.right + trail.down * trail.down);
    inside = clamp(inside + 0.5F, 0.0F, 1.0F);
    if (inside.x * inside.y > 0.0F) {
        ray.at = clamp(trail.at, 0.0F, 1.0F);
        ray.cover = inside.x * inside.y * unmasked(optics, pixel);
        float share = blend_share(ray.at.x, optics.blend.x, optics.curve) *
                      blend_share(ray.at.y, optics.blend.y, optics.curve) *
                      blend_share(1.0F - ray.at.x, optics.blend.z, optics.curve) *
                      blend_share(1.0F - ray.at.y, optics.blend.w, optics.curve);
        ray.blend = pow(share, 1.0F / optics.gamma);
    }
    return ray;
}

// From the picture's encoded values to the projector's.
vec3 toned(Tone tone, Ray ray, vec3 code) {
    code *= vec3(tone.gain.x, tone.gain.y, tone.gain.z) * ray.blend;
    if (tone.lift > 0.0F) {
        // The projectors that meet here make up between them for the black of those that meet where most do.
        float here = (ray.at.x < tone.blend.x || 1.0F - ray.at.x < tone.blend.z ? 2.0F : 1.0F) *
                     (ray.at.y < tone.blend.y || 1.0F - ray.at.y < tone.blend.w ? 2.0F : 1.0F);
        float meet = tone.blend.x + tone.blend.z > 0.0F && tone.blend.y + tone.blend.w > 0.0F ? 4.0F : 2.0F;
        float lift = tone.lift * (meet - here) / (here * (meet - 1.0F));
        code = pow(lift + (1.0F - lift) * pow(code, vec3(tone.gamma)), vec3(1.0F / tone.gamma));
    }
    return code * ray.cover;
}

// NOLINTEND(modernize-avoid-c-style-cast)
