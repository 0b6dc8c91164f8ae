// The next smaller level of a picture.

@group(0) @binding(0) var larger: texture_2d<f32>;

// A side that is odd does not halve evenly, so each texel takes its true share of up to three.
@fragment
fn halved(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let size = textureDimensions(larger);
    let span = vec2f(size) / vec2f(max(size / 2u, vec2u(1u)));
    let first = floor(texel.xy) * span;
    var light = vec3f();
    for (var y = 0u; y < 3; y++) { // unroll
        for (var x = 0u; x < 3; x++) { // unroll
            let at = floor(first) + vec2f(f32(x), f32(y));
            let share = saturate(min(at + 1.0, first + span) - max(at, first)) / span;
            light += share.x * share.y * light_of(textureLoad(larger, min(vec2u(at), size - 1u), 0).rgb);
        }
    }
    return vec4f(sqrt(light), 1.0);
}
