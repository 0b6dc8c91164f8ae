// Shared by the shaders that draw. Colours are sRGB values, and are averaged as their squares.

struct Palette {
    background: vec4f,
    beyond: vec4f,
    grid: vec4f,
    born: vec4f,
    young: vec4f,
    old: vec4f,
    trail: vec4f,
    quiet: vec4f,
    glow: vec4f,
    density: array<vec4f, 4>,
    dying: array<vec4f, 3>,
}

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn three_stops(first: vec4f, middle: vec4f, last: vec4f, along: f32) -> vec3f {
    return mix(mix(first.rgb, middle.rgb, saturate(2.0 * along)), last.rgb, saturate(2.0 * along - 1.0));
}
