// A frame of video, from the planes that its decoder wrote. video/layout.hpp describes the parameters.

// SMPTE ST 2084, with 1 at the reference white of ITU-R BT.2408, which is 203 cd/m².
vec3 video_pq(vec3 code) {
    vec3 root = pow(code, vec3(1.0 / 78.84375));
    return pow(max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), vec3(1.0 / 0.1593017578)) *
           (10000.0 / 203.0);
}

// ITU-R BT.2100 on a display of 1,000 cd/m², with the same white.
vec3 video_hlg(vec3 code) {
    vec3 high = (exp((code - 0.55991073) / 0.17883277) + 0.28466892) / 12.0;
    vec3 scene = mix(high, code * code / 3.0, lessThanEqual(code, vec3(0.5)));
    return scene * pow(max(dot(scene, vec3(0.2627, 0.6780, 0.0593)), 1e-9), 0.2) * (1000.0 / 203.0);
}

vec3 video_light(vec3 code, int transfer, int gamut) {
    vec3 bounded = clamp(code, 0.0, 1.0);
    vec3 light = transfer == 0   ? srgb_decode(bounded)
                 : transfer == 1 ? mix(clamp(code, 0.0, 65504.0), vec3(0.0), isnan(code))
                 : transfer == 2 ? video_pq(bounded)
                                 : video_hlg(bounded);
    if (gamut == 1) {
        light *= mat3(1.660491, -0.587641, -0.072850, -0.124550, 1.132900, -0.008349, -0.018151, -0.100579, 1.118730);
    } else if (gamut == 2) {
        light *= mat3(1.224940, -0.224940, 0.0, -0.042057, 1.042057, 0.0, -0.019638, -0.078636, 1.098274);
    }
    return max(light, 0.0);
}

// `version` only tells the compositor that the planes have changed.
BULKY Encoded video(Pixel at, ReadImage first, ReadImage second, ReadImage third, ReadImage fourth, vec4 red,
                    vec4 green, vec4 blue, vec4 alpha, vec4 bias, vec4 turned, vec4 chroma, int packing, int transfer,
                    int gamut, bool premultiplied, int version) {
    vec2 uv = mat2(turned) * (at.uv - 0.5) + 0.5;
    vec4 raw = sample_image(first, linear_clamp, uv);
    if (packing == 2) { // Van Waveren and Castaño, Real-Time YCoCg-DXT Compression, 2007.
        raw.xyz = vec3(raw.a, (raw.rg - 128.0 / 255.0) / (raw.b * (255.0 / 8.0) + 1.0));
    } else if (packing == 1) {
        vec2 coarse = uv * chroma.xy + chroma.zw;
        raw.yz = vec2(sample_image(second, linear_clamp, coarse).r, sample_image(third, linear_clamp, coarse).r);
    }
    if (packing != 0 && alpha.w != 0.0) {
        raw.w = sample_image(fourth, linear_clamp, uv).r;
    }
    vec4 color = raw * mat4(red, green, blue, alpha) + bias;
    color.a = color.a > 0.0 ? min(color.a, 1.0) : 0.0;
    if (premultiplied) {
        color.rgb = unpremultiplied(color);
    }
    if (transfer != 0 || gamut != 0) {
        return vec4(srgb_encode(video_light(color.rgb, transfer, gamut)), color.a);
    }
    return clamp(color, 0.0, 1.0);
}
