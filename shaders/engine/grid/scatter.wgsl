// Puts whole blocks into the grid, save those with no texel.

@group(0) @binding(0) var destination: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(1) var<storage> writes: array<BlockWrite>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    if index < arrayLength(&writes) && writes[index].texel.x >= 0 {
        textureStore(destination, writes[index].texel, writes[index].rows);
    }
}
