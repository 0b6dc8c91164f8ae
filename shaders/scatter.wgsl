// Puts whole blocks into the grid.

@group(0) @binding(0) var destination: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(1) var<storage> writes: array<BlockWrite>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    if index < arrayLength(&writes) {
        textureStore(destination, writes[index].texel, writes[index].rows);
    }
}
