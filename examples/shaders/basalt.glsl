// Dark stone whose sides are hot near the floor, and whose tops have a rim of gold.
uniform float time;
uniform vec3 ember = vec3(1.0, 0.42, 0.12); // color
uniform float heat = 5.0;                   // 0 to 20

void surface(inout Surface s) {
    float top = step(0.9, s.normal.y);
    float rim = top * smoothstep(0.43 - s.pixel, 0.43 + s.pixel, length(s.local.xz));
    s.color.rgb = mix(s.color.rgb, vec3(1.0, 0.8, 0.5), rim);
    s.metallic = rim;
    s.roughness = mix(0.55, 0.22, top);

    float breath = 0.6 + 0.4 * sin(0.8 * time - 0.5 * length(s.position.xz));
    s.emissive = ember;
    s.emission = heat * breath * (1.0 - top) * exp(-2.6 * max(s.position.y, 0.0));
}
