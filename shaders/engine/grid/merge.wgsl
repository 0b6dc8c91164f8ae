// Completes each write with the grid's own cells outside its mask. No shader may both read and write the grid
// texture on every backend, so scatter.wgsl delivers the result.

@group(0) @binding(0) var source: texture_2d<u32>;
@group(0) @binding(1) var<storage, read_write> writes: array<BlockWrite>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    if index < arrayLength(&writes) {
        let given = writes[index];
        writes[index].rows = given.rows | (textureLoad(source, given.texel, 0) & ~given.mask);
    }
}
