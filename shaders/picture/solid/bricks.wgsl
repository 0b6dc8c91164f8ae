// Repacks a space for rays. A brick is 8×4×4 cells: a word a layer, and a byte a row. The haze has the density of each
// 4×4×4.

// x is the layers that the cut leaves, and y the layers of bricks.
@group(0) @binding(0) var<uniform> shown: vec4u;
@group(0) @binding(1) var cells: texture_2d_array<u32>;
@group(0) @binding(2) var bricks: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(3) var haze: texture_storage_2d_array<rgba8unorm, write>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    let size = vec3u(textureDimensions(bricks) / vec2u(4u, 1u), shown.y);
    let at = vec3u(index % size.x, index / size.x % size.y, index / (size.x * size.y));
    if at.z >= size.z {
        return;
    }
    var layers: array<vec4u, 4>;
    for (var z = 0u; z < 4; z++) { // unroll
        for (var p = 0u; p < PLANES; p++) { // unroll
            layers[z] |= textureLoad(cells, vec2u(at.x + p * size.x, at.y), min(4u * at.z + z, shown.x - 1u), 0);
        }
        layers[z] *= u32(4u * at.z + z < shown.x);
    }
    for (var x = 0u; x < 4; x++) { // unroll
        var brick = vec4u();
        for (var z = 0u; z < 4; z++) { // unroll
            let bytes = ((layers[z] >> vec4u(8u * x)) & vec4u(0xffu)) << vec4u(0u, 8u, 16u, 24u);
            brick[z] = bytes.x | bytes.y | bytes.z | bytes.w;
        }
        textureStore(bricks, vec2u(4u * at.x + x, at.y), at.z, brick);
        for (var half = 0u; half < 2; half++) { // unroll
            let density = f32(count_cells(brick & vec4u(0x0f0f0f0fu << (4u * half)))) / 64.0;
            textureStore(haze, vec2u(8u * at.x + 2u * x + half, at.y), at.z, vec4f(density));
        }
    }
}
