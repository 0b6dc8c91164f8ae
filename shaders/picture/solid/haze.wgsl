// The coarse haze has a texel for each 16×16×16 cells. Red is their density, blue a wider mean of that, and green, in
// 255ths, how many texels away the nearest cell is at least.

@group(0) @binding(0) var source: texture_2d_array<f32>;
@group(0) @binding(1) var coarse: texture_storage_2d_array<rgba8unorm, write>;
// z is the layers of `coarse`, which naga cannot ask for in GLSL.
@group(0) @binding(2) var<uniform> shown: vec4u;

const MOST_CLEARANCE = 5.0;

fn source_at(at: vec3i, outside: vec4f) -> vec4f {
    let size = vec3u(textureDimensions(source), textureNumLayers(source));
    let inside = clamp(at, vec3i(), vec3i(size) - 1);
    return select(outside, textureLoad(source, inside.xy, inside.z, 0), all(at == inside));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    let size = vec3u(textureDimensions(coarse), shown.z);
    let at = vec3u(index % size.x, index / size.x % size.y, index / (size.x * size.y));
    if at.z < size.z {
        textureStore(coarse, at.xy, at.z, haze_at(vec3i(at)));
    }
}
