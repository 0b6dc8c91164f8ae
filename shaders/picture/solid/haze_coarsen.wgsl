// Makes the coarse haze from the fine one.

fn haze_at(at: vec3i) -> vec4f {
    var sum = 0.0;
    for (var i = 0; i < 64; i++) {
        sum += source_at(4 * at + (vec3i(i, i >> 2u, i >> 4u) & vec3i(3)), vec4f()).r;
    }
    return vec4f(sum / 64.0, f32(sum == 0.0) * MOST_CLEARANCE / 255.0, sum / 64.0, 0.0);
}
