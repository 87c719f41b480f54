// A clear sky over level ground, by longitude and latitude. Light is scattered once, by air (Rayleigh) and by haze
// (Henyey and Greenstein), along paths whose lengths follow from the height above the horizon.
const vec3 sky_air = vec3(0.046, 0.108, 0.265); // Optical depths, straight up.

float sky_path(float up) { return 1.0 / (max(up, 0.0) + 0.025 * exp(-11.0 * max(up, 0.0))); }

vec3 sky_light(vec3 way, vec3 to_sun, float haze) {
    const float along = dot(way, to_sun);
    const float forward = 0.76;
    const float glare = (1.0 - forward * forward) / pow(1.0 + forward * forward - 2.0 * forward * along, 1.5);
    const vec3 depth = sky_air + haze;
    const vec3 scattered = (sky_air * 0.75 * (1.0 + along * along) + haze * (0.5 + 0.5 * glare)) / depth;
    // Overhead, the light has been scattered higher up, and so has reddened less.
    const vec3 sunlight = exp(-depth * sky_path(to_sun.y) * mix(0.35, 0.08, sqrt(max(way.y, 0.0))));
    return 0.8 * scattered * sunlight * (1.0 - exp(-depth * sky_path(way.y))) * smoothstep(-0.2, 0.1, to_sun.y);
}

BULKY
Linear sky(Pixel at, vec3 direction_of_sun, float haze, vec4 ground, float disc) {
    const vec3 to_sun = dot(direction_of_sun, direction_of_sun) > 1e-20 ? -normalize(direction_of_sun) : vec3(0, 1, 0);
    const vec2 around = direction(at.uv.x - 0.5), down = direction(0.5 * at.uv.y);
    const vec3 way = vec3(around.y * down.y, down.x, -around.x * down.y);
    haze = 0.005 + 0.2 * clamp(haze, 0.0, 4.0);
    const vec3 direct = exp(-(sky_air + haze) * sky_path(to_sun.y)) * smoothstep(-0.02, 0.0, to_sun.y);
    vec3 light = sky_light(way.y > 0.0 ? way : normalize(vec3(way.x, 0, way.z) + 1e-6), to_sun, haze);
    light += direct * (40.0 * max(disc, 0.0) * (1.0 - smoothstep(0.012, 0.018, distance(way, to_sun))));
    const vec3 below = to_linear(clamp(ground, 0.0, 1.0)).rgb *
                       (direct * max(to_sun.y, 0.0) + 1.5 * sky_light(vec3(0, 1, 0), to_sun, haze));
    return vec4(mix(light, below, smoothstep(0.0, 0.06, -way.y)), 1);
}
