// Spreads the coarse haze along one axis.

fn haze_at(at: vec3i) -> vec4f {
    var haze = vec4f(source_at(at, vec4f()).r, 1.0, 0.0, 0.0);
    for (var i = 0u; i < 9; i++) { // unroll
        var offset = vec3i();
        offset[AXIS] = i32(i) - 4;
        let far = abs(f32(i) - 4.0);
        let other = source_at(at + offset, vec4f(0.0, 1.0, 0.0, 0.0));
        haze.g = min(haze.g, max(other.g, far / 255.0));
        haze.b += other.b * max(3.0 - far, 0.0) / 9.0;
    }
    return haze;
}
